#include "models/stores/postgres/counting/duecounter.h"

#include "models/figures/format.h"
#include "models/stores/postgres/counting/indexplan.h"
#include "models/stores/postgres/counting/rowpieces.h"
#include "models/stores/postgres/queryplan.h"

#include <QRegularExpression>

namespace qs {

namespace {

/// Fewer waiting jobs than this are counted whole, and more due ones than this are a backlog to estimate.
constexpr qint64 manyWaitingJobs = 100'000;

/// The column that "is due" compares with the time; empty if it is not that simple.
QString dueColumnOf(const WaitingKind& kind)
{
    static const QRegularExpression comparison(R"(^[\s(]*(\w+|"[^"]+")[\s)]*<=?[^>])");
    return comparison.match(kind.isDue).captured(1);
}

/// The first column of the fetch's order; empty if that is an expression.
QString priorityColumnOf(const Layout& layout)
{
    static const QRegularExpression first(R"(^\s*(\w+|"[^"]+")[\w\s]*,)");
    return first.match(layout.fetch.order.text).captured(1);
}

} // namespace

Statement DueCounter::statement(const QueueTable& table, Walk walk, double since) const
{
    SqlPieces pieces = rowPieces(table);
    pieces.insert(
        {{"due_at", m_kind.dueAt}, {"due_column", dueColumnOf(m_kind)}, {"limit", QString::number(manyWaitingJobs)}});
    const auto dueRows = [&](const QString& condition) {
        pieces["where"] = say("%1 AND %2 AND %3", condition, m_kind.where, m_kind.isDue);
        return sqlFile("postgres/due_rows", pieces);
    };
    QString rows = dueRows("true");
    if (walk == Walk::ByPriority) {
        const QString step = priorityColumnOf(table.layout);
        const QString atStep = dueRows(step + " = qs_step");
        // To the planner, IS NULL does not fix a column's place in the order.
        pieces["due_column"].prepend(step + ", ");
        const QString withoutStep = dueRows(step + " IS NULL");
        pieces.insert({{"step", step},
                       {"indexed", table.layout.fetch.indexWhere.orElse("true")},
                       {"at_step", atStep},
                       {"without_step", withoutStep}});
        rows = sqlFile("postgres/due_rows_by_step", pieces);
    }
    return {
        sqlFile("postgres/count_due",
                {{"rows", rows}, {"figures", sqlFile("postgres/figures_indexed", {{"since", timestampAt(since)}})}})};
}

Query<DueCounter::Walk> DueCounter::planQuery(const QueueTable& table, const TableSize& size) const
{
    std::vector<Walk> tried{Walk::ByDueTime};
    if (!priorityColumnOf(table.layout).isEmpty())
        tried.push_back(Walk::ByPriority);
    Batch batch{{explain({say("SELECT FROM %1 WHERE %2", table.name, m_kind.where)})}, Planner::IndexesOnly};
    for (const Walk walk : tried)
        batch.statements.push_back(explain(statement(table, walk, 0)));
    return {batch, [tried, large = size.largePartitions(table)](const Reply& reply) {
                const QueryPlan waiting = planFromRows(reply.rows());
                if (waiting.empty() || waiting.front().rows < manyWaitingJobs)
                    return Walk::None;
                // An index that gives the rows in due order also ends the scan at the first one that is not due.
                const auto readsOthers = [&](const PlanNode& node) {
                    // A branch that is proved empty is sorted all the same.
                    return (node.type.endsWith("Sort") && node.rows > 0) ||
                           (large.contains(node.relation) && node.index.isEmpty());
                };
                for (size_t i = 0; i < tried.size(); ++i) {
                    if (const QueryPlan plan = planFromRows(reply.rows(i + 1));
                        std::none_of(plan.begin(), plan.end(), readsOthers))
                        return tried[i];
                }
                return Walk::None;
            }};
}

Query<Counted> DueCounter::countQuery(const QueueTable& table, double since) const
{
    const IndexCount together{{StateFilter::Waiting, m_kind}, IndexWalk::Together, {}, manyWaitingJobs, since};
    return {{{statement(table, walk(), since)}, Planner::IndexesOnly},
            [parse = together.query(table).parse](const Reply& reply) {
                Counted counted = parse(reply);
                counted.others.scheduled = {};
                for (auto& entry : counted.queues)
                    entry.second.scheduled = {};
                // It has not seen when the next job comes due.
                counted.holdsFor = 0s;
                return counted;
            }};
}

bool DueCounter::isInCharge() const
{
    if (walk() == Walk::None)
        return false;
    if (!m_count.hasRun() || m_count.wasLocked())
        return true;
    return m_count.failure().isEmpty() && m_count.answer().isKnown() && m_count.answer()->others.ready.isExact();
}

void DueCounter::prepare(Round& round, const CountContext& context, const TableSize& size)
{
    if (m_kind.dueAt.isEmpty() || dueColumnOf(m_kind).isEmpty())
        return;
    const QueueTable& table = context.table;
    m_plan.purpose = m_plan.answer().isKnown() ? Purpose::Detail : Purpose::Count;
    m_plan.shortestGap = m_plan.answer().isKnown() ? 30s : 0s;
    m_plan.offer(round, context.changes, [this, &table, size] { return planQuery(table, size); });
    if (walk() == Walk::None)
        return;
    // While other counts have taken over, it only looks now and then whether the backlog has gone.
    m_count.purpose = isInCharge() ? Purpose::Count : Purpose::Detail;
    m_count.shortestGap = isInCharge() ? 0s : 30s;
    m_count.part = isInCharge() ? 0.65 : 0.05;
    m_count.offerCount(round, context.changes, [this, &table](double since) { return countQuery(table, since); });
}

} // namespace qs
