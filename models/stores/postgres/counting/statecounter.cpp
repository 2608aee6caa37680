#include "models/stores/postgres/counting/statecounter.h"

namespace qs {

/// The part of the budget that keeping one deep count fresh may take, and how old that count may get.
constexpr double deepCountPart = 0.65;
constexpr Seconds deepCountGap = 4s;

qint64 StateCounter::jobsIn(const QueueStats& queue) const
{
    return jobsSeen(queue.ready) + jobsSeen(queue.scheduled) + jobsSeen(queue.running) + jobsSeen(queue.failed);
}

void StateCounter::prepare(Round& round, const CountContext& context, const TableSize& size, const QStringList& queues,
                           bool hasEstimate)
{
    const QueueTable& table = context.table;
    // Plans follow the table's statistics, which follow its rows.
    m_plan.purpose = m_plan.answer().isKnown() ? Purpose::Detail : Purpose::Count;
    m_plan.shortestGap = m_plan.answer().isKnown() ? 30s : 0s;
    m_plan.offer(round, context.changes, [this, &table, size] { return IndexPlan::query(table, size, m_filter); });
    m_due.prepare(round, context, size);
    if (!isServed() || countsOnlyDue())
        return;
    offerShort(round, context, queues);
    if (!m_deepQueues.isEmpty() && plan()->whole) {
        offerDeep(round, context, hasEstimate);
        offerDueOnly(round, context);
    }
}

void StateCounter::offerShort(Round& round, const CountContext& context, QStringList queues)
{
    const IndexWalk walk = plan()->limited.value_or(IndexWalk::ByQueue);
    const bool together = walk == IndexWalk::Together;
    // Where the deep count gives no ages, the first rows at least give a bound.
    const bool deepSaysAll = plan()->whole && !m_filter.kind.dueAt.contains("select", Qt::CaseInsensitive);
    if (deepSaysAll)
        queues.removeIf(
            [&](const QString& name) { return together ? !m_deepQueues.isEmpty() : m_deepQueues.contains(name); });
    if (queues.isEmpty() && (!together || !m_deepQueues.isEmpty()))
        return;
    const bool hasNewQueue = std::any_of(
        queues.begin(), queues.end(),
        [known = QSet(m_shortQueues.begin(), m_shortQueues.end())](auto& name) { return !known.contains(name); });
    if (hasNewQueue && !together)
        m_short.hurry();

    const QueueTable& table = context.table;
    const auto make = [this, &table, walk, queues, together](double since) {
        m_shortQueues = queues;
        m_limit = together ? 5000 : std::clamp<qint64>(200'000 / queues.size(), 200, 1000);
        Query<Counted> query = IndexCount{m_filter, walk, queues, m_limit, since}.query(table);
        query.parse = [this, parse = query.parse](const Reply& reply) {
            Counted counted = parse(reply);
            for (const auto& [name, queue] : counted.queues) {
                const bool isExact = queue.ready.isExact() || queue.running.isExact() || queue.failed.isExact();
                if (!isExact && !m_deepQueues.contains(name)) {
                    m_deepQueues << name;
                    m_hasUncounted = true;
                    m_deep.hurry();
                }
            }
            return counted;
        };
        return query;
    };
    m_short.offerCount(round, context.changes, make);
}

void StateCounter::offerDeep(Round& round, const CountContext& context, bool hasEstimate)
{
    // Where an estimate keeps the figure fresh, this count is made less often. If the jobs are dated, the estimate
    // starts from it; otherwise, and where the due jobs have a count of their own, it is only a check.
    const bool isEstimated = hasEstimate && !keepsUp(round.share);
    const bool isOnlyCheck = m_filter.state == StateFilter::Failed || m_mostlyScheduled.size() == m_deepQueues.size() ||
                             (isEstimated && (!context.table.layout.datesJobs() || m_deep.timedOut()));
    m_deep.part = isOnlyCheck ? 0.1 : isEstimated ? 0.45 : deepCountPart;
    m_deep.purpose = m_hasUncounted || m_deep.part == deepCountPart ? Purpose::Count : Purpose::Detail;

    const QueueTable& table = context.table;
    m_deep.offerCount(
        round, context.changes, [this, &table, walk = plan()->whole.value_or(IndexWalk::ByQueue)](double since) {
            m_hasUncounted = false;
            Query<Counted> query = IndexCount{m_filter, walk, m_deepQueues, std::nullopt, since}.query(table);
            query.parse = [this, parse = query.parse](const Reply& reply) {
                Counted counted = parse(reply);
                qint64 all = 0;
                for (const auto& entry : counted.queues)
                    all += jobsIn(entry.second);
                const bool together = plan().isKnown() && plan()->limited == IndexWalk::Together;
                m_deepQueues.removeIf(
                    [&](const QString& name) { return (together ? all : jobsIn(counted.of(name))) < m_limit / 2; });
                m_mostlyScheduled = m_deepQueues;
                m_mostlyScheduled.removeIf([&](const QString& name) {
                    return m_filter.state != StateFilter::Waiting || together ||
                           jobsSeen(counted.of(name).ready) >= m_limit / 2;
                });
                m_nextDue = reply.at + std::min<Seconds>(counted.holdsFor, 1h);
                return counted;
            };
            return query;
        });
}

void StateCounter::offerDueOnly(Round& round, const CountContext& context)
{
    if (m_mostlyScheduled.isEmpty() || m_deep.ranIn(round))
        return;
    // Skipping the jobs due later costs no more than it costs the workers' own fetch.
    StateFilter due = m_filter;
    due.kind.where = m_filter.kind.where + " AND " + m_filter.kind.isDue;
    const QueueTable& table = context.table;
    m_dueOnly.offerCount(
        round, context.changes, [this, &table, due, walk = plan()->limited.value_or(IndexWalk::ByQueue)](double since) {
            Query<Counted> query = IndexCount{due, walk, m_mostlyScheduled, m_limit, since}.query(table);
            query.parse = [this, parse = query.parse](const Reply& reply) {
                Counted counted = parse(reply);
                counted.holdsFor = m_nextDue - reply.at;
                for (auto& [name, queue] : counted.queues) {
                    queue.scheduled = {};
                    if (!queue.ready.isExact() && m_mostlyScheduled.removeOne(name))
                        m_deep.hurry();
                }
                return counted;
            };
            return query;
        });
}

Counted StateCounter::figures(Instant now) const
{
    Counted counted = m_due.figures(now);
    if (!isServed() || countsOnlyDue())
        return counted;
    mergeCounted(counted, m_deep.figures(now));
    mergeCounted(counted, m_dueOnly.figures(now));
    mergeCounted(counted, m_short.figures(now));
    return counted;
}

std::optional<LastCount> StateCounter::lastCount(Instant now, double deletesPerSecond) const
{
    const Reading<Counted>& counted = m_deep.answer();
    const Seconds age = now - counted.readAt();
    if (!counted.isKnown() || m_hasUncounted || m_deepQueues.isEmpty() || !m_deep.failure().isEmpty() ||
        now - m_deep.trueAt() > 40s)
        return std::nullopt;
    LastCount last{m_deep.lastCountAt(), {}, deletesPerSecond * std::max<Seconds>(age, Changes::counterLag).count()};
    for (const QString& name : m_deepQueues) {
        if (const Count& ready = counted->of(name).ready; ready.isExact())
            last.ready[name] = ready.value();
    }
    return last;
}

bool StateCounter::keepsUp(double share) const
{
    if (countsOnlyDue())
        return true;
    const bool timesOut = m_short.timedOut() || (!m_deepQueues.isEmpty() && m_deep.timedOut());
    if (!isServed() || timesOut || (!m_deepQueues.isEmpty() && !plan()->whole))
        return false;
    // The estimate has to take over before a growing count falls behind.
    constexpr double headroom = 0.85;
    const bool onlyScheduled = m_mostlyScheduled.size() == m_deepQueues.size();
    return (onlyScheduled ? m_short.lastCost().value_or(0s) : cost()) <=
           deepCountGap * deepCountPart * share * headroom;
}

const Pacer* StateCounter::firstFailed() const
{
    for (const Pacer* query : std::initializer_list<const Pacer*>{&m_short, &m_deep, &m_plan}) {
        if (!query->failure().isEmpty() && (query != &m_deep || !m_deepQueues.isEmpty()))
            return query;
    }
    return nullptr;
}

QString StateCounter::failure() const
{
    return countsOnlyDue() ? m_due.failure() : firstFailed() ? firstFailed()->failure() : QString();
}

bool StateCounter::wasLocked() const
{
    return countsOnlyDue() ? m_due.wasLocked() : firstFailed() && firstFailed()->wasLocked();
}

} // namespace qs
