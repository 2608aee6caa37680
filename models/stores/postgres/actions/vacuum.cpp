#include "models/figures/format.h"
#include "models/figures/holders.h"
#include "models/stores/postgres/actions/indexsteps.h"
#include "models/stores/postgres/actions/pgaction.h"

namespace qs {

/// Autovacuum takes a table's TOAST apart from the table, so it can have dead rows when the table has none.
static qint64 deadToastChunks(const ActionContext& context, const QueueTable& table)
{
    const auto& sizes = context.sample.health().tableSizes;
    if (!sizes.isKnown())
        return 0;
    const auto toast = std::find_if(sizes->begin(), sizes->end(), [&](const StoredSize& size) {
        return size.gauge.kind == GaugeKind::ToastSize && size.gauge.table == table.name;
    });
    return toast == sizes->end() ? 0 : toast->deadRows;
}

static void planVacuum(const ActionContext& context, const QString& target, Plan& plan)
{
    const QueueTable& table = context.table(target);
    plan.summary = "Vacuum and analyze " + table.name;
    plan.locks = say("%1 It does not truncate, which would.", concurrentLocks);
    const auto holders = lastingHolders(context.sample, 0s);
    const auto held = std::find_if(holders.begin(), holders.end(), [](const HorizonHolder& holder) {
        return holder.kind != HolderKind::Query || holder.heldFor > 1s;
    });
    if (held == holders.end())
        plan.pass("Nothing holds the xmin horizon.");
    else
        plan.warn(
            say("The xmin horizon is held by %1, so vacuum is useless for rows that died since. Release that first.",
                describeHolder(*held)));
    requireOwnership(context, table, plan);

    for (const PartitionStats& partition : context.stats(table).partitions) {
        // Left to itself, vacuum may skip the indexes, and the fetch steps over their dead entries.
        plan.steps.push_back({.title = "Vacuum and analyze " + partition.name,
                              .sql = "VACUUM (ANALYZE, INDEX_CLEANUP true, TRUNCATE false) " + partition.name,
                              .done = partition.deadTuples == 0 && partition.changesSinceAnalyze == 0 &&
                                      partition.sinceAnalyze && deadToastChunks(context, table) == 0});
        plan.expectedTime += Seconds(static_cast<double>(partition.liveTuples + partition.deadTuples * 2) * 2e-6);
    }
}

static QStringList vacuumTargets(const ActionContext& context, const ActionRequest&)
{
    return tablesWhere(context, [&](const QueueTable& described, const TableStats& table) {
        return deadToastChunks(context, described) > 1000 ||
               std::any_of(table.partitions.begin(), table.partitions.end(), [](const PartitionStats& partition) {
                   return partition.deadTuples > std::min<qint64>(partition.vacuumThreshold, 1000) ||
                          partition.changesSinceAnalyze > 1000 + partition.liveTuples / 10;
               });
    });
}

PgAction vacuumAction()
{
    return {.kind = "vacuum", .targets = vacuumTargets, .plan = planVacuum};
}

} // namespace qs
