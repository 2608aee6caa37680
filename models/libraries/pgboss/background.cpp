#include "models/libraries/pgboss/background.h"

#include "models/figures/format.h"
#include "models/stores/postgres/actions/indexsteps.h"

#include <QRegularExpression>

namespace qs {

const SchemaState& pgBossSchema(const ActionContext& context, const QueueTable& table)
{
    const auto& schema = context.stats(table).schema;
    if (table.system != u"pg-boss")
        throw Error(say("%1 is not pg-boss's.", table.name));
    if (!schema.isKnown() || !schema->version)
        throw Error(say("pg-boss's schema version cannot be read: %1.", schema.reason()));
    return schema.value();
}

void planBackgroundCommand(const ActionContext& context, const QueueTable& table, const BackgroundCommand& command,
                           Plan& plan)
{
    static const QRegularExpression indexCommand(
        R"(^\s*(?:CREATE\s+(?:UNIQUE\s+)?INDEX\s+(?:CONCURRENTLY\s+)?(?:IF\s+NOT\s+EXISTS\s+)?("[^"]+"|[\w$]+)|DROP\s+INDEX|REINDEX)\s)",
        QRegularExpression::CaseInsensitiveOption);
    const auto match = indexCommand.match(command.sql);
    // Any other statement could take back the role that we put down.
    if (!match.hasMatch())
        plan.refuse(say("A background command is not an index command, and is left to pg-boss: %1", command.sql));

    const QString relation = table.schema + '.' + quoteIdentifier(command.table);
    const DbRow owner =
        context.connection.read({sqlFile("actions/bam_owner"), {relation, QString::number(table.oid)}}).at(0);
    if (!owner.flag("trusted"))
        plan.refuse(say("A background command names %1, which the owner of %2 does not own.", relation, table.name));
    plan.pass(say("Each background command runs as %1, the owner of its table.", owner.text("role")));

    const SqlPieces pieces{{"schema", table.schema},
                           {"command", quoteLiteral(command.sql)},
                           {"version", QString::number(command.version)},
                           {"schema_name", quoteLiteral(table.schema)}};
    Step step{.title = say("%1 on %2%3", command.name, command.table,
                           command.status == u"failed" ? " (failed before: " + command.error + ')' : ""),
              .sql = command.sql,
              .builds = match.hasCaptured(1) ? table.schema + '.' + match.captured(1) : QString(),
              .claim = {sqlFile("actions/bam_claim", pieces), sqlFile("actions/bam_complete", pieces),
                        sqlFile("actions/bam_fail", pieces), owner.text("role")}};
    if (command.version >= 40 && command.sql.contains("DROP", Qt::CaseInsensitive) &&
        command.sql.contains(command.table + "_i5")) {
        step.guard = say("to_regclass(%1) IS NULL OR %2", quoteLiteral(relation),
                         isValidIndex(table.schema + '.' + quoteIdentifier(command.table + "_i11")));
        step.guardFailure =
            say("%1 has no valid new fetch index, so its old one stays. Run rebuild-fetch-index first.", relation);
    }
    plan.steps.push_back(step);
    for (const PartitionStats& partition : context.stats(table).partitions) {
        if (partition.bareName == command.table && !step.builds.isEmpty())
            IndexSite(context, table, partition).addBuildCost(plan);
    }
}

static void planFinish(const ActionContext& context, const QString& target, Plan& plan)
{
    const QueueTable& table = context.table(target);
    plan.summary = say("Run the background index commands that pg-boss has queued in %1.bam", table.schema);
    plan.locks = concurrentLocks;
    requireOwnership(context, table, plan);
    requireKnownSchema(context, context.stats(table), plan);
    noteOlderSnapshots(context, plan);
    for (const BackgroundCommand& command : pgBossSchema(context, table).background) {
        planBackgroundCommand(context, table, command, plan);
        if (command.sql.contains("DROP", Qt::CaseInsensitive))
            plan.reversal = Reversal::Irreversible;
    }
}

static QStringList finishTargets(const ActionContext& context, const ActionRequest&)
{
    return tablesWhere(context, [](const QueueTable& table, const TableStats& stats) {
        return table.layout.status.background && (!stats.schema.isKnown() || !stats.schema->background.empty());
    });
}

PgAction finishPgBossMigrationAction()
{
    return {.kind = "finish-pg-boss-migration", .targets = finishTargets, .plan = planFinish, .converges = true};
}

} // namespace qs
