#include "models/stores/postgres/health/fetchprobe.h"

#include "models/figures/format.h"
#include "models/stores/postgres/queryplan.h"
#include "models/stores/sql/indexshape.h"

namespace qs {

namespace {

// Planning touches the indexes too. The second EXPLAIN shows by how much, which is then left out.
enum FetchStep { Planned, AtStart, PlannedAgain, AfterPlanning, ClockBefore, Ran, ClockAfter, AfterRunning };

FetchCost fetchCostFrom(const Reply& reply, Seconds limit)
{
    const QueryPlan plan = planFromRows(reply.rows(Planned));
    FetchCost cost{.plan = planText(plan)};
    for (const PlanNode& node : plan) {
        cost.sorts = cost.sorts || node.sorts();
        if (!node.relation.isEmpty()) {
            cost.partitions << node.relation;
            cost.estimatedRows += node.rows;
        }
    }
    reply.rows(ClockBefore);
    if (const auto& error = reply.answers[Ran].error; error && error->isCancelled()) {
        cost.timedOut = true;
        cost.time = limit;
        return cost;
    }
    const auto grown = [&](size_t before, size_t after, const char* column) {
        return reply.rows(after).at(0).number(column).value_or(0) - reply.rows(before).at(0).number(column).value_or(0);
    };
    const auto executed = [&](const char* column) {
        return static_cast<qint64>(
            std::max(0.0, grown(AfterPlanning, AfterRunning, column) - grown(AtStart, AfterPlanning, column)));
    };
    cost.rowsRead = executed("rows");
    cost.buffers = executed("buffers");
    cost.time = Seconds(grown(ClockBefore, ClockAfter, "seconds"));
    return cost;
}

} // namespace

QString fetchStatement(const QueueTable& table, const QString& inQueue, const QString& order)
{
    const WaitingKind kind = table.layout.waitingKinds().front();
    // Where a library's index has no queue in it, its workers take from all queues at once.
    const bool byQueue =
        !table.layout.fetch.indexKeys || WantedIndex::of(table.layout).value_or(WantedIndex()).needsQueue;
    return say("SELECT ctid FROM %1 WHERE %2 AND %3 AND %4 ORDER BY %5 LIMIT 1", table.name, byQueue ? inQueue : "true",
               kind.where, kind.isDue, order);
}

Query<FetchCost> fetchCostQuery(const QueueTable& table, const QString& queue, const QString& order, Seconds limit)
{
    const Statement fetch{fetchStatement(table, table.inQueue(queue), order)};
    const Statement reads = table.readCounter();
    const Statement clock{sqlFile("postgres/transaction_cost")};
    return {{{explain(fetch), reads, explain(fetch), reads, clock, fetch, clock, reads}, Planner::Free, limit},
            [limit](const Reply& reply) { return fetchCostFrom(reply, limit); }};
}

} // namespace qs
