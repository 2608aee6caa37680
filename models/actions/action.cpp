#include "models/actions/action.h"

#include "models/figures/format.h"
#include "models/libraries/libraries.h"
#include "models/polling/poller.h"
#include "models/stores/postgres/postgresreader.h"
#include "models/stores/sql/operations/jobactions.h"

namespace qs {

// Each is defined in a file of this folder.
Action cancelQueryAction();
Action terminateSessionAction();
Action vacuumAction();
Action tuneAutovacuumAction();
Action limitIdleTransactionsAction();
Action rebuildFetchIndexAction();
Action addWatchIndexAction();
Action reindexAction();
Action dropInvalidIndexesAction();

static std::vector<Action> listActions()
{
    std::vector<Action> actions{cancelQueryAction(), terminateSessionAction(), vacuumAction(), tuneAutovacuumAction(),
                                limitIdleTransactionsAction()};
    const auto addFromLibraries = [&](auto group) {
        for (const Library& library : allLibraries()) {
            for (const auto create : library.*group)
                actions.push_back(create());
        }
    };
    addFromLibraries(&Library::repairActions);
    actions.insert(actions.end(),
                   {rebuildFetchIndexAction(), addWatchIndexAction(), reindexAction(), dropInvalidIndexesAction()});
    addFromLibraries(&Library::upgradeActions);
    std::ranges::copy(jobActions(), std::back_inserter(actions));
    return actions;
}

const std::vector<Action>& allActions()
{
    static const std::vector<Action> actions = listActions();
    return actions;
}

QString actionTitle(const ActionRequest& request)
{
    QString words = (request.undo ? "undo " : "") + QString(request.id.kind).replace('-', ' ');
    words.replace("redrive", "send back");
    // A library's name keeps its hyphen.
    for (const Library& library : allLibraries())
        words.replace(QString(library.system).replace('-', ' '), library.system);
    return words.left(1).toUpper() + words.mid(1);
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
    PostgresReader reader({connection.serverVersion(), connection.address(), config.systems, libraryReaderFor, false});
    readToEnd(connection, [&](Round& round) { reader.prepare(round); });
    Sample sample = reader.sample(clockNow());
    sample.at = clockNow();
    if (!sample.server.isKnown())
        throw Error("cannot read the server's settings: " + sample.server.reason());
    if (!sample.discovered)
        throw Error("cannot look for queue tables: " + sample.blindSpots.back().why);
    return {connection, config, std::move(sample), reader.tables()};
}

const QueueTable& ActionContext::table(const QString& name) const
{
    QStringList names;
    for (const QueueTable& each : tables) {
        const Library* library = libraryNamed(each.system);
        if (each.name == name || (library && library->isNamedBySchema && each.schema == name))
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
