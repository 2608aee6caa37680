#include "models/stores/postgres/actions/pgaction.h"

#include "models/figures/format.h"
#include "models/stores/postgres/postgresreader.h"

namespace qs {

ActionContext ActionContext::survey(PgConnection& connection, const ActionSetup& setup)
{
    PostgresReader reader({setup.config.systems, setup.libraries, connection.peer(), false});
    readToEnd(connection, [&](Round& round) { reader.prepare(round); });
    Sample sample = reader.sample(clockNow());
    sample.at = clockNow();
    if (!sample.server.isKnown())
        throw Error("cannot read the server's settings: " + sample.server.reason());
    if (!sample.discovered)
        throw Error("cannot look for queue tables: " + sample.blindSpots.back().why);
    return {connection, setup, std::move(sample), reader.tables()};
}

const QueueTable& ActionContext::table(const QString& name) const
{
    return tableNamed(tables, name, setup.libraries);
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

void requireKnownSchema(const ActionContext& context, const TableStats& table, Plan& plan)
{
    if (context.setup.libraries.isNewerThanKnown(table)) {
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

QStringList blamedTargets(const ActionContext& context, const ActionRequest& request)
{
    return context.setup.blamedTargets(context.sample, context.setup.config, request.id.kind);
}

} // namespace qs
