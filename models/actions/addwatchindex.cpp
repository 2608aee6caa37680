#include "models/actions/action.h"
#include "models/actions/indexsteps.h"
#include "models/sample/format.h"
#include "models/stores/postgres/indexprobe.h"
#include "models/stores/postgres/question.h"

namespace qs {

namespace {

std::vector<JobFilter> unindexedIn(const Scene& scene, const QueueTable& table)
{
    const TableSize size = TableSize::read(scene.connection, table);
    return size.isScannable() ? std::vector<JobFilter>() : IndexProbe(scene.connection, table, size).unindexedStates();
}

void planWatchIndexes(const Scene& scene, const QString& target, Plan& plan)
{
    const QueueTable& table = scene.table(target);
    plan.summary = say("Give %1 the partial indexes that make watching it exact and cheap", table.name);
    plan.locks = concurrentLocks;
    plan.reversal = Reversal::Undoable;
    requireOwnership(scene, table, plan);
    noteOlderSnapshots(scene, plan);
    plan.warn(
        "Each job gets an index entry as it enters such a state, and a library's drift check may list the new index.");

    // With no queue column any key will do, and a constant is the smallest.
    const QString key = table.layout.expression(Part::Queue, "(true)");
    for (const JobFilter& state : unindexedIn(scene, table)) {
        for (const PartitionStats& partition : scene.stats(table).partitions) {
            const IndexSite site(scene, table, partition);
            const QString name = say("queuescope_%1_%2", state.name, partition.oid);
            plan.steps.push_back(site.build(name, say("(%1) WHERE %2", key, state.where)));
            plan.undoSteps.push_back(site.drop(name));
            site.addBuildCost(plan);
        }
    }
}

QStringList watchIndexTargets(const Scene& scene, const ActionRequest&)
{
    return tablesWhere(scene, [&](const QueueTable& table, const TableStats&) {
        return attempt([&] { return !unindexedIn(scene, table).empty(); }).valueOr(false);
    });
}

} // namespace

Action addWatchIndexAction()
{
    return {.kind = "add-watch-index", .targets = watchIndexTargets, .plan = planWatchIndexes, .converges = true};
}

} // namespace qs
