#include "models/stores/postgres/actions/jobcounts.h"

#include "models/stores/postgres/counting/pgcounter.h"
#include "models/stores/sql/readers/queuereader.h"

namespace qs {

std::vector<QueueStats> countJobs(const ActionContext& context, const QueueTable& table)
{
    QueueReader reader(std::make_unique<PgCounter>(table.layout, context.connection.serverVersion()));
    readToEnd(context.connection, [&](Round& round) { reader.prepare(round, table, {}, {}, {}); });
    TableStats stats;
    std::vector<BlindSpot> blindSpots;
    return reader.queues(table, clockNow(), stats, blindSpots).listed;
}

std::vector<StateFilter> unindexedStates(const ActionContext& context, const QueueTable& table)
{
    const TableSize size = context.connection.ask(TableSize::query(table));
    std::vector<StateFilter> states =
        size.isScannable() ? std::vector<StateFilter>() : StateFilter::allOf(table.layout);
    std::erase_if(states, [&](const StateFilter& state) {
        return !couldBeIndexed(state, table.layout) ||
               context.connection.ask(IndexPlan::query(table, size, state)).isServed();
    });
    return states;
}

} // namespace qs
