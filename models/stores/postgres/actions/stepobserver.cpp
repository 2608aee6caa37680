#include "models/stores/postgres/actions/stepobserver.h"

#include "models/figures/clock.h"
#include "models/stores/postgres/actions/sessionprobe.h"
#include "models/text/sqltext.h"

namespace qs {

StepObserver::StepObserver(PgConnection& observed, ConnectionSpec spec)
    : m_observed(observed), m_spec(std::move(spec)), m_pid(QString::number(serverPidOf(observed)))
{
}

void StepObserver::connect()
{
    m_connection.reset();
    auto connection = std::make_unique<PgConnection>(m_spec, "queuescope");
    // A full pool lets a client in, and then keeps it waiting.
    serverPidOf(*connection, 2s);
    m_connection = std::move(connection);
}

DbRows StepObserver::progress()
{
    if (!m_connection && steadyNow() < m_nextTry)
        return {};
    if (!m_connection) {
        try {
            connect();
        } catch (const Error&) {
            m_nextTry = steadyNow() + 10s;
            return {};
        }
    }
    const Statement question{sqlFile("actions/progress"), {m_pid}};
    Answer answer;
    try {
        answer = m_connection->tryRead(question);
    } catch (const ConnectionError&) {
        // It may only have been idle for too long. If the server has gone, this throws.
        connect();
        answer = m_connection->tryRead(question);
    }
    // The first time, the server's reason may still be on its way.
    if (!answer.error && answer.rows.empty() && std::exchange(m_wasGone, true))
        throw ConnectionError("the server has ended the action's session");
    return answer.rows;
}

void StepObserver::cancelStatement()
{
    try {
        if (m_connection) {
            m_connection->execute({"SELECT pg_cancel_backend($1)", {m_pid}}, PgConnection::silenceTimeout);
            return;
        }
    } catch (const Error&) {
        m_connection.reset();
    }
    m_observed.requestCancel();
}

} // namespace qs
