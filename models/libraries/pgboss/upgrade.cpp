#include "models/libraries/pgboss/upgrade.h"

#include "models/figures/format.h"
#include "models/libraries/pgboss/background.h"
#include "models/libraries/pgboss/project.h"
#include "models/libraries/pgboss/releases.h"
#include "models/stores/postgres/actions/indexsteps.h"

namespace qs {

namespace {

/// All that schemas 39 and 40 differ in, beside two columns.
struct FetchIndexEra {
    int version;
    const char* suffix;
    const char* keys;
    const char* columnChanges;

    QString nameOn(const PartitionStats& partition) const { return partition.bareName + suffix; }
    /// How create_queue() spells it.
    QString inFunction(const QString& schema) const { return say("job%1 ON %2.job %3", suffix, schema, keys); }
};

constexpr FetchIndexEra schema39{39, "_i5", "(name, start_after)", "actions/pg_boss_columns_39"};
constexpr FetchIndexEra schema40{40, "_i11", "(name, priority DESC, created_on, start_after)",
                                 "actions/pg_boss_columns_40"};

Step switchSchema(const ActionContext& context, const QueueTable& table, const FetchIndexEra& from,
                  const FetchIndexEra& to, Plan& plan)
{
    const QString function = quoteLiteral(table.schema + ".create_queue(text, jsonb)");
    const bool done = pgBossSchema(context, table).version == to.version;
    const QString oldLine = quoteLiteral(from.inFunction(table.schema));
    if (!done && !context.holds(say("strpos(pg_get_functiondef(to_regprocedure(%1)), %2) > 0", function, oldLine)))
        plan.refuse(
            say("create_queue() is not the one that pg-boss installs at schema %1, and is not altered by guesswork.",
                from.version));

    const QString rewrite = say("BEGIN EXECUTE replace(pg_get_functiondef(%1::regprocedure), %2, %3); END", function,
                                oldLine, quoteLiteral(to.inFunction(table.schema)));
    const QString quote = say("$queuescope%1$", table.oid);
    return {.title = say("Switch the schema to version %1", to.version),
            .sql =
                sqlFile("actions/pg_boss_switch", {{"schema", table.schema},
                                                   {"lock_name", quoteLiteral(".pgboss." + table.schema)},
                                                   {"columns", sqlFile(to.columnChanges, {{"schema", table.schema}})},
                                                   {"rewrite", quote + rewrite + quote},
                                                   {"from", QString::number(from.version)},
                                                   {"to", QString::number(to.version)}}),
            .mode = Step::Brief,
            .done = done};
}

/// Builds first and drops last, so that a kill at any point leaves every partition an index for its fetch.
void planSwitch(const ActionContext& context, const QueueTable& table, const FetchIndexEra& from,
                const FetchIndexEra& to, Plan& plan)
{
    std::vector<Step> drops;
    for (const PartitionStats& partition : context.stats(table).partitions) {
        const IndexSite site(context, table, partition);
        const QString name = to.nameOn(partition);
        plan.steps.push_back(site.build(name, say("%1 WHERE %2", to.keys, table.layout.fetch.indexWhere.text)));
        if (!plan.steps.back().done)
            site.addBuildCost(plan);
        else if (!site.named(name)->shape.startsWith(to.keys))
            plan.refuse(say("%1 is there with another shape. Run rebuild-fetch-index first.", name));
        drops.push_back(site.drop(from.nameOn(partition)));
        drops.back().guard = isValidIndex(site.qualified(name));
        drops.back().guardFailure = say("%1 is not valid, so the old index stays.", name);
    }
    plan.steps.push_back(switchSchema(context, table, from, to, plan));
    plan.steps.insert(plan.steps.end(), drops.begin(), drops.end());
}

void planUpgrade(const ActionContext& context, const QString& target, Plan& plan)
{
    const QueueTable& table = context.table(target);
    const SchemaState& schema = pgBossSchema(context, table);
    const int version = schema.version.value_or(0);
    const bool undo = plan.request.undo;
    const QString project = plan.request.settings.value("project");
    plan.summary = say(undo ? "Take pg-boss in %1 back from schema 40 (12.30) to 39 (12.29)"
                            : "Upgrade pg-boss in %1 from schema 39 (12.29) to 40 (12.30)",
                       table.schema);
    plan.locks = QString(concurrentLocks) + " The switch takes ACCESS EXCLUSIVE on `queue` and `version` for a few "
                                            "milliseconds, with a 150 ms timeout and retries.";
    plan.reversal = Reversal::Undoable;
    requireOwnership(context, table, plan);
    noteOlderSnapshots(context, plan);

    // What pg-boss has queued comes first: its later commands assume the earlier ones.
    for (const BackgroundCommand& command : schema.background) {
        if (!undo || command.version < 40)
            planBackgroundCommand(context, table, command, plan);
    }
    if (!project.isEmpty() && !undo) {
        plan.summary = say("Upgrade pg-boss in %1 with the project's own migration", table.schema);
        planProjectMigration(context, table, project, plan);
    } else if (version != 39 && version != 40) {
        requireKnownSchema(context, context.stats(table), plan);
        if (undo || version < 39)
            plan.refuse(say("The schema is version %1. Only 39 to 40 and back is built in; for other upgrades, name "
                            "your application with --set project=DIR.",
                            version));
        else
            plan.pass(say("The schema is version %1, past 40 already.", version));
    } else if (undo) {
        plan.warn("Stop every pg-boss 12.30 process first: it needs the columns that this drops.");
        planSwitch(context, table, schema40, schema39, plan);
    } else if (schema.background.empty() || version == 39) {
        plan.warn("On schema 40, pg-boss 12.29 goes on working, but no longer starts with migrate: false.");
        plan.warn("pg-boss 12.29 still sorts the jobs of one bulk insert. Deploy 12.30 to get the whole gain.");
        planSwitch(context, table, schema39, schema40, plan);
    }
}

QStringList upgradeTargets(const ActionContext& context, const ActionRequest& request)
{
    return tablesWhere(context, [&](const QueueTable& table, const TableStats& stats) {
        const auto indexes = stats.indexes.valueOr({});
        const bool halfDone = std::any_of(indexes.begin(), indexes.end(),
                                          [](auto& index) { return index.bareName.endsWith(schema39.suffix); });
        const int version = stats.schema.valueOr({}).version.value_or(0);
        return table.system == u"pg-boss" && (request.undo || request.settings.contains("project") || version < 40 ||
                                              (version == 40 && halfDone) || isNewerThanKnownPgBoss(stats));
    });
}

} // namespace

PgAction upgradePgBossAction()
{
    return {.kind = "upgrade-pg-boss",
            .targets = upgradeTargets,
            .plan = planUpgrade,
            .settings = {"project"},
            .plansOwnUndo = true,
            .converges = true};
}

} // namespace qs
