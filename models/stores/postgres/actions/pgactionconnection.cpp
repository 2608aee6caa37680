#include "models/stores/postgres/actions/pgactionconnection.h"

#include "models/figures/clock.h"
#include "models/figures/format.h"
#include "models/stores/postgres/pglink.h"

#include <functional>
#include <span>

namespace qs {

/// The last free slot may still belong to the connection that made the plan, which takes a moment to end.
static PgConnection connectForAction(ConnectionSpec spec, bool willWrite)
{
    // A build may be silent for hours, so only the network can tell that the server is gone.
    for (const auto& [option, value] : {std::pair{"keepalives_idle", "4"},
                                        {"keepalives_interval", "2"},
                                        {"keepalives_count", "3"},
                                        {"tcp_user_timeout", "10000"}}) {
        if (!spec.options().contains(option))
            spec = spec.with(option, value);
    }
    // libpq gives no code for a refused connection. Before a write, the same settings have only just worked.
    for (const Seconds deadline = steadyNow() + (willWrite ? 2s : 0.1s);; sleepUnlessStopped({}, 200ms)) {
        try {
            return {spec, willWrite ? "queuescope action" : "queuescope"};
        } catch (const ConnectionError&) {
            if (steadyNow() > deadline)
                throw;
        }
    }
}

PgActionConnection::PgActionConnection(const ConnectionSpec& spec, ActionSetup given)
    : SqlActionConnection(std::move(given)), m_spec(spec), m_connection(connectForAction(spec, setup.willWrite)),
      m_session(SessionProbe::of(m_connection, spec))
{
    m_link = setup.willWrite ? std::make_unique<PgLink>(m_connection) : readingLink(m_connection, Dialect::Postgres);
    if (m_session.isOwn())
        m_connection.execute({sqlFile("actions/session_setup")}, SqlLink::silenceTimeout);
}

QString PgActionConnection::sessionRefusal() const
{
    if (m_session.kind == SessionProbe::Shared)
        return "This connection goes through a pooler that shares its server sessions, and an action needs one to "
               "itself. Give the source an action_url that is direct, or pooled in session mode.";
    return say("This connection goes through a proxy, and it takes a second connection to see whether that shares its "
               "server sessions: %1. Give the source a direct action_url.",
               m_session.whyUnknown);
}

const ActionContext& PgActionConnection::context()
{
    if (!m_context)
        m_context = std::make_unique<ActionContext>(ActionContext::survey(m_connection, setup));
    return *m_context;
}

void PgActionConnection::check(const Action& action, Plan& plan)
{
    const DbRow facts = m_connection.read({sqlFile("actions/connection_facts")}).at(0);
    if (facts.flag("read_only"))
        plan.refuse("This role or database is read-only: default_transaction_read_only is on.");
    else if (m_session.kind == SessionProbe::Direct)
        plan.pass("The connection is direct.");
    else if (m_session.kind == SessionProbe::Reserved)
        plan.pass("The connection goes through a proxy, and has a server session to itself.");
    else if (m_session.kind == SessionProbe::Unknown && !action.needsOwnSession)
        plan.pass("The connection goes through a proxy, and this action leaves nothing on its session.");
    else
        plan.refuse(sessionRefusal());
}

/// A session that was killed may take a moment to let go.
void PgActionConnection::takeTurn(const std::stop_token& cancel)
{
    // On a shared session the lock would keep nobody out, and would outlast us.
    if (!m_session.isOwn())
        throw Error(sessionRefusal());
    for (const Seconds deadline = steadyNow() + 2s;;) {
        const DbRow row = m_connection.execute({sqlFile("actions/take_turn")}, SqlLink::silenceTimeout).at(0);
        if (row.flag("mine"))
            return;
        if (steadyNow() > deadline || !sleepUnlessStopped(cancel, 100ms))
            throw Error(say("Another action is already running on this database, as pid %1.", row.text("holder")));
    }
}

void PgActionConnection::requireKnownSchema(const QString& table, Plan& plan)
{
    if (const TableStats* stats = context().sample.table(table))
        qs::requireKnownSchema(context(), *stats, plan);
}

} // namespace qs
