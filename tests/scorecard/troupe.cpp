#include "tests/scorecard/troupe.h"

#include "models/figures/clock.h"

namespace qs::test {

namespace {

bool isHeldFromStart(const CaseSession& session)
{
    return !session.every && session.after == 0s;
}

QString withCount(QString sql, int count)
{
    return sql.replace("{count}", QString::number(count));
}

} // namespace

CaseSessions::CaseSessions(const QString& url, const ScoreCase& scoreCase)
    : m_spec(ConnectionSpec::parse(url)), m_system(scoreCase.system), m_workload(scoreCase.workload)
{
    for (const CaseSession& session : m_workload.sessions) {
        for (int i = 0; i < session.copies && isHeldFromStart(session); ++i)
            m_held.emplace_back(m_spec, session.name).execute({session.sql});
    }
}

void CaseSessions::play()
{
    m_leaveAt = steadyNow() + m_workload.workersLeaveAt;
    for (const CaseSession& session : m_workload.sessions) {
        for (int i = 0; i < session.copies && !isHeldFromStart(session); ++i)
            enterSession(session);
    }
    if (m_workload.heartbeat && !m_system.heartbeat.isEmpty())
        enterSession({"upkeep", m_system.heartbeat, 1s});
    if (m_workload.arrivals > 0)
        enterSession({"producer", withCount(m_system.enqueue, m_workload.arrivals), 1s});
    for (int i = 0; i < m_workload.workers; ++i)
        enter([this](const std::stop_token& stop) { work(stop); });
}

QString CaseSessions::error() const
{
    const std::lock_guard lock(m_mutex);
    return m_error;
}

void CaseSessions::enter(Part part)
{
    m_actors.emplace_back([this, part = std::move(part)](const std::stop_token& stop) {
        do {
            try {
                part(stop);
            } catch (const std::exception& error) {
                const std::lock_guard lock(m_mutex);
                m_error = QString::fromUtf8(error.what());
            }
        } while (sleepUnlessStopped(stop, 1s));
    });
}

void CaseSessions::enterSession(const CaseSession& session)
{
    enter([this, session](const std::stop_token& stop) {
        if (!sleepUnlessStopped(stop, session.after))
            return;
        PgConnection connection(m_spec, session.name, stop);
        do {
            connection.execute({session.sql});
        } while (sleepUnlessStopped(stop, session.every.value_or(1h)));
    });
}

void CaseSessions::work(const std::stop_token& stop) const
{
    const auto stillAway = [this] {
        const Seconds sinceLeaving = steadyNow() - m_leaveAt;
        return sinceLeaving < 0s ? Seconds(0) : m_workload.workersAwayFor - sinceLeaving;
    };
    if (!sleepUnlessStopped(stop, stillAway()))
        return;
    PgConnection connection(m_spec, "worker", stop);
    if (!m_system.connect.isEmpty())
        connection.execute({m_system.connect});
    while (stillAway() <= 0s) {
        QString ids;
        try {
            const DbRow claimed = connection.execute({withCount(m_system.claim, m_workload.batch)}).at(0);
            ids = claimed.isNull("ids") ? QString() : claimed.text("ids");
        } catch (const SqlError&) {
            // A real worker keeps its connection, and fetches again.
            if (!m_workload.statementsFail)
                throw;
        }
        if (!sleepUnlessStopped(stop, ids.isEmpty() ? Seconds(500ms) : m_workload.jobTakes))
            return;
        if (!ids.isEmpty() && !m_system.finish.isEmpty())
            connection.execute({m_system.finish, {ids}});
    }
}

} // namespace qs::test
