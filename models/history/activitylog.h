#pragma once

#include "models/figures/activity.h"

#include <deque>

namespace qs {

/// What the sessions did in the last hour: each poll for a minute, and then minutes.
class ActivityLog
{
public:
    void add(Instant at, const SessionActivity& activity);
    /// The mean of the readings that lie wholly in the range, and the clients at its end. No samples if none does.
    SessionActivity over(TimeRange range) const;

private:
    struct Stretch {
        TimeRange range;
        SessionActivity activity;
    };

    std::deque<Stretch> m_stretches;
};

} // namespace qs
