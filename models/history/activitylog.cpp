#include "models/history/activitylog.h"

#include <algorithm>

namespace qs {

static void absorbActivity(SessionActivity& sum, const SessionActivity& later)
{
    constexpr size_t mostKept = 30;
    const double part = later.samples / static_cast<double>(sum.samples + later.samples);
    for (SessionWork& work : sum.work)
        work.sessions *= 1 - part;
    for (SessionWork work : later.work) {
        work.sessions *= part;
        const auto same = std::ranges::find_if(sum.work, [&](const SessionWork& each) {
            return each.statement == work.statement && each.client == work.client && each.wait == work.wait;
        });
        if (same == sum.work.end()) {
            sum.work.push_back(work);
            continue;
        }
        same->sessions += work.sessions;
        same->longest = std::max(same->longest, work.longest);
        same->blocker = work.blocker;
    }
    std::ranges::stable_sort(sum.work, std::greater(), &SessionWork::sessions);
    sum.work.resize(std::min(sum.work.size(), mostKept));
    sum.samples += later.samples;
    sum.clients = later.clients;
}

void ActivityLog::add(Instant at, const SessionActivity& activity)
{
    // The clock may have been set back.
    std::erase_if(m_stretches, [&](const Stretch& each) { return each.range.to > at || at - each.range.to > 1h; });
    if (activity.samples == 0)
        return;
    m_stretches.push_back({{at, at}, {activity.samples, activity.work, activity.clients}});
    for (size_t i = 1; i < m_stretches.size() && at - m_stretches[i].range.to > 1min; ++i) {
        Stretch& earlier = m_stretches[i - 1];
        if (m_stretches[i].range.to - earlier.range.from < (at - earlier.range.to > 5min ? 1min : 10s)) {
            absorbActivity(earlier.activity, m_stretches[i].activity);
            earlier.range.to = m_stretches[i].range.to;
            m_stretches.erase(m_stretches.begin() + static_cast<std::ptrdiff_t>(i));
        }
    }
}

SessionActivity ActivityLog::over(TimeRange range) const
{
    SessionActivity sum;
    for (const Stretch& each : m_stretches) {
        if (each.range.from >= range.from && each.range.to <= range.to)
            absorbActivity(sum, each.activity);
    }
    return sum;
}

SessionActivity ActivityLog::readBy(TimeRange range) const
{
    constexpr Seconds longestPause = 15s;
    const auto first = std::ranges::upper_bound(m_stretches, range.from, {}, [](auto& each) { return each.range.to; });
    SessionActivity sum;
    for (auto each = first; each != m_stretches.end() && each->range.to <= range.to; ++each)
        absorbActivity(sum, each->activity);
    if (sum.samples > 0 || first == m_stretches.begin())
        return sum;
    const Stretch& last = *std::prev(first);
    const Instant heldUntil = first == m_stretches.end() ? range.to : std::min(range.to, first->range.from);
    return heldUntil - last.range.to < longestPause ? last.activity : sum;
}

} // namespace qs
