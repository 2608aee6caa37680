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
    /// The mean of those that were complete within the range, or else the last before it while that still held.
    SessionActivity readBy(TimeRange range) const;

private:
    struct Stretch {
        TimeRange range;
        SessionActivity activity;
    };

    std::deque<Stretch> m_stretches;
};

} // namespace qs
