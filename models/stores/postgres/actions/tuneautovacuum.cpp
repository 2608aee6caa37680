#include "models/figures/format.h"
#include "models/stores/postgres/actions/pgaction.h"

namespace qs {

namespace {

/// A queue's dead rows hurt by their number, not by their share of its history.
const QMap<QString, QString>& queueSizedOptions()
{
    static const QMap<QString, QString> options{{"autovacuum_enabled", "true"},
                                                {"autovacuum_vacuum_threshold", "1000"},
                                                {"autovacuum_vacuum_scale_factor", "0.01"},
                                                {"autovacuum_vacuum_cost_limit", "2000"},
                                                {"autovacuum_analyze_threshold", "1000"},
                                                {"autovacuum_analyze_scale_factor", "0.02"}};
    return options;
}

bool isTuned(const PartitionStats& partition)
{
    const auto& wanted = queueSizedOptions();
    return std::all_of(wanted.keyBegin(), wanted.keyEnd(),
                       [&](const QString& key) { return partition.options.value(key) == wanted[key]; });
}

void planTuning(const ActionContext& context, const QString& target, Plan& plan)
{
    const QueueTable& table = context.table(target);
    plan.summary = say("Give %1 autovacuum options that suit a queue", table.name);
    plan.locks = "SHARE UPDATE EXCLUSIVE on each table for an instant, which blocks no reader and no writer.";
    plan.reversal = Reversal::Undoable;
    requireOwnership(context, table, plan);
    if (!context.sample.server->autovacuumOn)
        plan.warn("Autovacuum is off for the server, so these options do nothing until it is on.");

    for (const PartitionStats& partition : context.stats(table).partitions) {
        QStringList wanted;
        QStringList restored;
        for (const auto& [key, value] : queueSizedOptions().asKeyValueRange()) {
            wanted << say("%1 = %2", key, value);
            restored << (partition.options.contains(key)
                             ? say("SET (%1 = %2)", key, quoteLiteral(partition.options[key]))
                             : say("RESET (%1)", key));
        }
        plan.steps.push_back({.title = "Set the options of " + partition.name,
                              .sql = say("ALTER TABLE %1 SET (%2)", partition.name, wanted.join(", ")),
                              .done = isTuned(partition)});
        if (!isTuned(partition))
            plan.undoSteps.push_back({"Restore the options of " + partition.name,
                                      say("ALTER TABLE IF EXISTS %1 %2", partition.name, restored.join(", "))});
    }
}

QStringList tuningTargets(const ActionContext& context, const ActionRequest&)
{
    return tablesWhere(context, [](const QueueTable&, const TableStats& table) {
        return !std::all_of(table.partitions.begin(), table.partitions.end(), isTuned);
    });
}

} // namespace

PgAction tuneAutovacuumAction()
{
    return {.kind = "tune-autovacuum", .targets = tuningTargets, .plan = planTuning};
}

} // namespace qs
