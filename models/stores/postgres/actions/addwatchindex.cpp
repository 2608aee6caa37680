#include "models/figures/format.h"
#include "models/stores/pacedquery.h"
#include "models/stores/postgres/actions/indexsteps.h"
#include "models/stores/postgres/actions/jobcounts.h"
#include "models/stores/postgres/actions/pgaction.h"

namespace qs {

namespace {

void planWatchIndexes(const ActionContext& context, const QString& target, Plan& plan)
{
    const QueueTable& table = context.table(target);
    plan.summary = say("Give %1 the partial indexes that make watching it exact and cheap", table.name);
    plan.locks = concurrentLocks;
    plan.reversal = Reversal::Undoable;
    requireOwnership(context, table, plan);
    noteOlderSnapshots(context, plan);
    plan.warn(
        "Each job gets an index entry as it enters such a state, and a library's drift check may list the new index.");

    // With no queue column any key will do, and a constant is the smallest.
    const QString key = table.layout.jobs.queue.orElse("(true)");
    for (const StateFilter& state : unindexedStates(context, table)) {
        for (const PartitionStats& partition : context.stats(table).partitions) {
            const IndexSite site(context, table, partition);
            const QString name = say("queuescope_%1_%2", state.name(), partition.oid);
            plan.steps.push_back(site.build(name, say("(%1) WHERE %2", key, state.kind.where)));
            plan.undoSteps.push_back(site.drop(name));
            site.addBuildCost(plan);
        }
    }
}

QStringList watchIndexTargets(const ActionContext& context, const ActionRequest&)
{
    return tablesWhere(context, [&](const QueueTable& table, const TableStats&) {
        return attempt([&] { return !unindexedStates(context, table).empty(); }).valueOr(false);
    });
}

} // namespace

PgAction addWatchIndexAction()
{
    return {.kind = "add-watch-index", .targets = watchIndexTargets, .plan = planWatchIndexes, .converges = true};
}

} // namespace qs
