#include "models/stores/sql/readers/sqlcounter.h"

#include "models/stores/sql/readers/countquery.h"

#include <QRegularExpression>

namespace qs {

/// Its states are told apart inside an index that leads with the queue, which is of use only given the queues.
static bool needsQueueNames(const JobColumns& jobs)
{
    static const QRegularExpression column(R"(^\w+$)");
    return column.match(jobs.queue.text).hasMatch() && jobs.ready.text != u"true";
}

void SqlCounter::prepare(Round& round, const CountContext& context)
{
    // The larger budget can repeat a count of this length every few seconds.
    constexpr Seconds longestWhole = 250ms;
    const QueueTable& table = context.table;
    if (needsQueueNames(table.layout.jobs)) {
        const size_t before = round.requests.size();
        m_names.offer(round, context.changes, [&table] {
            const SqlPieces pieces{{"table", table.reference},
                                   {"queue", table.layout.jobs.queue.text},
                                   {"limit", QString::number(queueLimit + 1)}};
            return Query<QStringList>{{{{sqlFile(dialectName(table.dialect) + "/queue_names", pieces)}}},
                                      [](const Reply& reply) { return reply.answers.front().texts(); }};
        });
        if (round.requests.size() > before)
            return;
    }
    // An old list would hide a new queue, and none only makes the count slower.
    const bool hasNames =
        m_names.answer().isKnown() && m_names.trueAt() >= round.now && m_names.answer()->size() <= shownQueueLimit;
    const auto query = [&](CountScope::Depth depth) {
        return [&table, scope = CountScope{depth, hasNames ? m_names.answer().value() : QStringList()}](double since) {
            return portableCountQuery(table, scope, since);
        };
    };

    const bool isSlow = m_whole.timedOut() || (cost() > longestWhole && table.hasSerialId);
    const bool isSlowWithoutAges = !m_whole.timedOut() || m_depth.lastCost() > longestWhole;
    m_way = !isSlow ? Whole : table.hasSerialId && isSlowWithoutAges ? ByRanges : InParts;
    if (m_whole.answer().isKnown()) {
        qint64 waiting = 0;
        for (const auto& [name, queue] : m_whole.answer()->queues)
            waiting += jobsSeen(queue.ready) + jobsSeen(queue.scheduled);
        const bool isDeep = waiting >= CountScope::cappedRows;
        if (!std::exchange(m_isDeep, isDeep) && isDeep && !isSlow)
            m_whole.hurry();
    }
    // While it is slow, it is tried now and then to see whether it still is.
    m_whole.purpose = isSlow ? Purpose::Detail : Purpose::Count;
    m_whole.part = isSlow ? 0.1 : 1;
    m_whole.offerCount(round, context.changes, query(m_isDeep ? CountScope::Everything : CountScope::FirstWaiting));
    if (m_way == ByRanges)
        m_ranges.prepare(round, context);
    if (!m_whole.timedOut())
        return;
    // So is the count without ages, or one moment of a busy server would rule it out for good.
    m_depth.purpose = m_way == InParts ? Purpose::Count : Purpose::Detail;
    m_depth.part = m_way == InParts && m_depth.failure().isEmpty() ? 1 : 0.1;
    if (m_way == InParts && m_depth.hasRun())
        m_firstRows.offerCount(round, context.changes, query(CountScope::FirstRows));
    m_depth.offerCount(round, context.changes, query(CountScope::WithoutAges));
}

bool SqlCounter::hasStarted() const
{
    return m_way == ByRanges ? m_ranges.hasStarted() : m_way == InParts ? m_firstRows.hasRun() : m_whole.hasRun();
}

Counted SqlCounter::figures(Instant now) const
{
    Counted counted = m_whole.figures(now);
    if (m_way == ByRanges)
        mergeCounted(counted, m_ranges.figures(now));
    if (m_way == InParts) {
        mergeCounted(counted, m_firstRows.figures(now));
        mergeCounted(counted, m_depth.figures(now));
    }
    // A queue that has only finished jobs is a queue all the same.
    for (const QString& name :
         m_names.answer().isKnown() && counted.others.ready.isKnown() ? m_names.answer().value() : QStringList())
        counted.queues.try_emplace(name, counted.others);
    return counted;
}

} // namespace qs
