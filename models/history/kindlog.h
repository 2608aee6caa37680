#pragma once

#include "models/figures/sample.h"

#include <deque>

namespace qs {

/// The kinds of each queue's waiting jobs, over the last minutes.
class KindLog
{
public:
    static constexpr Seconds span = 15min;

    void add(const Sample& sample);
    /// By the last sample up to that time. Empty if there is none, or it was old by then.
    std::vector<KindShare> at(const QueueId& queue, Instant time) const;

private:
    QHash<QueueId, std::deque<std::pair<Instant, std::vector<KindShare>>>> m_samples;
};

} // namespace qs
