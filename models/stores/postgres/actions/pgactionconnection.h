#pragma once

#include "models/stores/postgres/actions/pgaction.h"
#include "models/stores/postgres/actions/sessionprobe.h"
#include "models/stores/sql/sqlactionconnection.h"

namespace qs {

class PgActionConnection : public SqlActionConnection
{
public:
    PgActionConnection(const ConnectionSpec& spec, ActionSetup given);

    ServerInfo server() override { return context().sample.server.value(); }
    void check(const Action& action, Plan& plan) override;
    void takeTurn(const std::stop_token& cancel) override;
    PgConnection& session() override { return m_connection; }
    void requireKnownSchema(const QString& table, Plan& plan) override;

    const ConnectionSpec& spec() const { return m_spec; }
    /// It is read once, until it is forgotten.
    const ActionContext& context();
    void forgetContext() { m_context.reset(); }

private:
    QString sessionRefusal() const;

    ConnectionSpec m_spec;
    PgConnection m_connection;
    SessionProbe m_session;
    std::unique_ptr<ActionContext> m_context;
};

} // namespace qs
