#include "models/history/kindlog.h"

#include <algorithm>

namespace qs {

void KindLog::add(const Sample& sample)
{
    constexpr qsizetype mostQueues = 100;
    for (const QueueStats& queue : sample.queues) {
        if (!queue.mix.isKnown() || queue.mix->waiting.kinds.empty() ||
            (m_samples.size() >= mostQueues && !m_samples.contains(queue.id)))
            continue;
        auto& own = m_samples[queue.id];
        if (own.empty() || own.back().first < queue.mix.readAt())
            own.emplace_back(queue.mix.readAt(), queue.mix->waiting.kinds);
    }
    m_samples.removeIf([&](decltype(m_samples)::iterator own) {
        // The clock may have been set back.
        std::erase_if(*own, [&](const auto& each) { return std::chrono::abs(sample.at - each.first) > span; });
        return own->empty();
    });
}

std::vector<KindShare> KindLog::at(const QueueId& queue, Instant time) const
{
    constexpr Seconds shelfLife = 5min;
    const auto own = m_samples.constFind(queue);
    if (own == m_samples.constEnd())
        return {};
    const auto last = std::find_if(own->rbegin(), own->rend(), [&](const auto& each) { return each.first <= time; });
    return last == own->rend() || time - last->first > shelfLife ? std::vector<KindShare>() : last->second;
}

} // namespace qs
