#pragma once

#include "models/stores/postgres/pgconnection.h"
#include "tests/scorecard/scorecase.h"

#include <list>
#include <mutex>
#include <thread>

namespace qs::test {

/// The sessions of one case: producers, workers and whatever else it names.
class CaseSessions
{
public:
    /// Opens the sessions that are held from the start. The case must outlive it.
    CaseSessions(const QString& url, const ScoreCase& scoreCase);

    /// Starts the others.
    void play();
    /// The latest that a statement raised; empty if none did.
    QString error() const;

private:
    using Part = std::function<void(const std::stop_token&)>;

    void enter(Part part);
    void enterSession(const CaseSession& session);
    void work(const std::stop_token& stop) const;

    ConnectionSpec m_spec;
    const StagedSystem& m_system;
    const Workload& m_workload;
    Seconds m_leaveAt{};
    mutable std::mutex m_mutex;
    QString m_error;
    std::list<PgConnection> m_held;
    std::vector<std::jthread> m_actors;
};

} // namespace qs::test
