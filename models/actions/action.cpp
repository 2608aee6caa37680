#include "models/actions/action.h"

#include "models/rules/releases.h"
#include "models/sample/format.h"
#include "models/stores/postgres/consumertracker.h"
#include "models/stores/postgres/fetchprobe.h"
#include "models/stores/postgres/question.h"
#include "models/stores/postgres/schemaprobe.h"
#include "models/stores/postgres/serverprobe.h"
#include "models/stores/postgres/tablestatsprobe.h"

namespace qs {

#define QUEUESCOPE_ACTIONS(X)                                                                                          \
    X(cancelQueryAction)                                                                                               \
    X(terminateSessionAction)                                                                                          \
    X(vacuumAction)                                                                                                    \
    X(tuneAutovacuumAction)                                                                                            \
    X(finishPgBossMigrationAction)                                                                                     \
    X(rebuildFetchIndexAction)                                                                                         \
    X(addWatchIndexAction)                                                                                             \
    X(reindexAction)                                                                                                   \
    X(upgradePgBossAction)                                                                                             \
    X(upgradeBoringnodeAction)                                                                                         \
    X(widenBoringnodeTextAction)

#define QUEUESCOPE_DECLARE_ACTION(name) Action name();
#define QUEUESCOPE_CALL_ACTION(name) name(),
QUEUESCOPE_ACTIONS(QUEUESCOPE_DECLARE_ACTION)

const std::vector<Action>& allActions()
{
    static const std::vector<Action> actions{QUEUESCOPE_ACTIONS(QUEUESCOPE_CALL_ACTION)};
    return actions;
}

const Action& actionFor(const ActionRequest& request)
{
    QStringList kinds;
    for (const Action& action : allActions()) {
        kinds << action.kind;
        if (action.kind != request.id.kind)
            continue;
        const QStringList known = action.settings + QStringList{"role"};
        for (const QString& key : request.settings.keys()) {
            if (!known.contains(key))
                throw Error(say("%1 has no setting \"%2\"; it takes %3", action.kind, key, known.join(", ")));
        }
        return action;
    }
    throw Error("no such action; expected one of " + kinds.join(", "));
}

ActionContext ActionContext::survey(PgConnection& connection, const Config& config)
{
    ActionContext context{connection, config, {.at = clockNow(), .discovered = true}};
    ServerProbe().read(connection, context.sample);
    if (!context.sample.server.isKnown())
        throw Error("cannot read the server's settings: " + context.sample.server.reason());
    context.tables = discoverQueueTables(connection, config.systems, context.sample.server->role).tables;
    TableStatsProbe().read(connection, context.tables, context.sample);
    for (size_t i = 0; i < context.tables.size(); ++i) {
        TableStats& stats = context.sample.tables[i];
        stats.sql = describeSql(context.tables[i]);
        stats.schema = attempt([&] { return readSchemaState(connection, context.tables[i]); });
        stats.indexes = attempt([&] { return readIndexes(connection, context.tables[i]); });
        if (stats.indexes.reason() == lockedReason)
            stats.lockHolders = readLockHolders(connection, context.tables[i]);
        ConsumerTracker().update(context.tables[i], context.sample, stats);
    }
    return context;
}

const QueueTable& ActionContext::table(const QString& name) const
{
    QStringList names;
    for (const QueueTable& each : tables) {
        if (each.name == name || (each.system == u"pg-boss" && each.schema == name))
            return each;
        names << each.name;
    }
    throw Error(
        say("%1 is not a queue table; this database has %2.", name, names.isEmpty() ? "none" : names.join(", ")));
}

bool ActionContext::holds(const QString& condition) const
{
    return connection.read({say("SELECT (%1) AS holds", condition)}).at(0).flag("holds");
}

QStringList tablesWhere(const ActionContext& context,
                        const std::function<bool(const QueueTable&, const TableStats&)>& test)
{
    QStringList names;
    for (const QueueTable& table : context.tables) {
        if (test(table, context.stats(table)))
            names << table.name;
    }
    return names;
}

void requireOwnership(const ActionContext& context, const QueueTable& table, Plan& plan)
{
    const QString& role = context.sample.server->role;
    const DbRows foreign = context.connection.read(table.aboutPartitions("actions/not_owned"));
    if (foreign.empty())
        plan.pass(say("%1 has the privileges of the owner of %2.", role, table.name));
    else
        plan.refuse(say("Role %1 lacks the privilege: %2 belongs to %3. Run it as that role.", role,
                        foreign[0].text("name"), foreign[0].text("owner")));
    plan.tables << table.name;
}

void requireKnownSchema(const TableStats& table, Plan& plan)
{
    if (isNewerThanKnown(table)) {
        plan.refuse(say("%1's schema is version %2, newer than Queuescope knows, and is not altered by guesswork.",
                        table.system, table.schema->version.value_or(0)));
    }
}

void noteOlderSnapshots(const ActionContext& context, Plan& plan)
{
    bool any = false;
    for (const HorizonHolder& holder : context.sample.health().horizon.valueOr({}).holders) {
        const auto& session = holder.session;
        const bool lasting = holder.heldFor > 1s || (session && session->state != u"active");
        if (lasting && ((session && session->inThisDatabase) || holder.kind == HolderKind::PreparedTransaction)) {
            plan.warn(
                say("A concurrent build waits for every older snapshot, so it may wait for %1. Release that first.",
                    session ? describeSession(*session) : "prepared transaction " + holder.name));
            any = true;
        }
    }
    if (!any)
        plan.pass("No old transaction is open for a concurrent build to wait for.");
}

} // namespace qs
