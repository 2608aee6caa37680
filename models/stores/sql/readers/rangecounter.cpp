#include "models/stores/sql/readers/rangecounter.h"

#include "models/stores/sql/readers/countquery.h"

namespace qs {

void RangeCounter::follow(qint64 lowest, qint64 highest)
{
    constexpr qint64 usualRanges = 160;
    const qint64 span = highest / usualRanges - lowest / usualRanges;
    if (m_width == 0 || span > m_width * 2) {
        m_ranges.clear();
        m_width = std::max<qint64>(span, 8000);
    }
    const auto placeOf = [&](qint64 id) { return id / m_width - (id < 0 ? 1 : 0); };
    std::erase_if(m_ranges, [&](const auto& each) { return each.first + m_width <= lowest || each.first > highest; });
    for (qint64 place = placeOf(lowest); place <= placeOf(highest); ++place)
        m_ranges.try_emplace(place * m_width);
}

void RangeCounter::noteCounts()
{
    for (auto& [first, range] : m_ranges) {
        const Reading<Counted>& answer = range.count.answer();
        if (!answer.isKnown() || answer.readAt() == range.readAt)
            continue;
        const qint64 readyBefore = std::exchange(range.ready, 0);
        const qint64 jobsBefore = std::exchange(range.jobs, 0);
        range.running = 0;
        for (const auto& [name, queue] : answer->queues) {
            range.ready += jobsSeen(queue.ready);
            range.running += jobsSeen(queue.running);
            range.jobs +=
                jobsSeen(queue.ready) + jobsSeen(queue.scheduled) + jobsSeen(queue.running) + jobsSeen(queue.failed);
        }
        const bool isFirst = std::exchange(range.readAt, answer.readAt()) == Instant();
        range.change = isFirst ? 0 : std::max(std::abs(range.ready - readyBefore), std::abs(range.jobs - jobsBefore));
        range.nextDue = range.ready == 0 && answer->holdsFor < 24h ? range.readAt + answer->holdsFor : Instant::max();
        if (range.change > 0 && !range.isActive)
            m_surprisedAt = range.readAt;
    }
}

void RangeCounter::chooseActive(Instant now)
{
    bool hasMetReady = false;
    bool followsChange = false;
    Range* stalest = nullptr;
    for (auto& [first, range] : m_ranges) {
        // Workers take the oldest jobs, and go on to the next range; new jobs come at the end.
        const bool isFront = range.ready > 0 && !std::exchange(hasMetReady, true);
        range.isActive = isFront || followsChange || range.change > 0 || range.running > 0 || now >= range.nextDue ||
                         (range.ready > 0 && range.readAt < m_surprisedAt) || first == m_ranges.rbegin()->first;
        followsChange = range.change > 0;
        if (!range.isActive && range.ready > 0 && (!stalest || range.readAt < stalest->readAt))
            stalest = &range;
    }
    if (stalest)
        stalest->count.hurry();
}

void RangeCounter::prepare(Round& round, const CountContext& context)
{
    const QueueTable& table = context.table;
    const size_t before = round.requests.size();
    m_ends.offer(round, context.changes, [&table] {
        return rowsQuery({sqlFile("jobs/id_ends", {{"id", "id"}, {"table", table.reference}})});
    });
    if (round.requests.size() > before || !m_ends.answer().isKnown())
        return;
    if (std::exchange(m_chosenInPoll, round.poll) != round.poll) {
        follow(m_ends.answer()->at(0).integer("lowest"), m_ends.answer()->at(0).integer("highest"));
        noteCounts();
        chooseActive(round.now);
    }
    for (auto& [first, range] : m_ranges) {
        PacedCount& count = range.count;
        count.purpose = range.isActive && count.hasRun() ? Purpose::Estimate : Purpose::Count;
        count.shortestGap = range.isActive ? 0s : 10s;
        count.part = range.isActive ? 1 : 0.3 / static_cast<double>(m_ranges.size());
        const CountScope scope{.depth = CountScope::Everything, .ids = std::pair(first, first + m_width)};
        count.offerCount(round, context.changes,
                         [&table, scope](double since) { return portableCountQuery(table, scope, since); });
    }
}

bool RangeCounter::hasStarted() const
{
    return !m_ends.failure().isEmpty() ||
           std::ranges::any_of(m_ranges, [](const auto& each) { return each.second.count.hasRun(); });
}

Counted RangeCounter::figures(Instant now) const
{
    Instant date = now;
    qint64 change = 0;
    for (const auto& [first, range] : m_ranges) {
        if (range.isActive && range.count.answer().isKnown())
            date = std::min(date, range.count.trueAt());
        change += range.change;
    }
    Counted total;
    bool restsOnOlder = false;
    for (const auto& [first, range] : m_ranges) {
        const Instant trueAt = range.count.trueAt();
        restsOnOlder = restsOnOlder || date - trueAt > 2s;
        addPart(total, range.count.figures(now).carried(std::min(trueAt, date), date),
                first == m_ranges.begin()->first);
    }
    const auto estimate = [&](QueueStats& queue) {
        for (Count* count : {&queue.ready, &queue.scheduled, &queue.running, &queue.failed}) {
            if (restsOnOlder && count->isExact())
                *count = Count(count->value(), Quality::Estimate, count->readAt())
                             .withMargin(static_cast<double>(std::min(change, count->value() / 10)));
        }
    };
    for (auto& entry : total.queues)
        estimate(entry.second);
    estimate(total.others);
    return total;
}

} // namespace qs
