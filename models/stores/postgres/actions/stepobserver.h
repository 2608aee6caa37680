#pragma once

#include "models/stores/postgres/pgconnection.h"

namespace qs {

/// Looks at an action's running statement from a second connection, and cancels it. That connection is opened only
/// once a statement lasts, and the action goes on without it where the server has none to spare.
class StepObserver
{
public:
    StepObserver(PgConnection& observed, ConnectionSpec spec);

    /// The row of sql/actions/progress.sql, if it can be had. Throws a ConnectionError if the server has gone.
    DbRows progress();
    void cancelStatement();
    bool isConnected() const { return m_connection != nullptr; }

private:
    void connect();

    PgConnection& m_observed;
    ConnectionSpec m_spec;
    QString m_pid;
    std::unique_ptr<PgConnection> m_connection;
    bool m_wasGone = false;
    Seconds m_nextTry{};
};

} // namespace qs
