#pragma once

#include "models/actions/actionbackend.h"
#include "models/stores/postgres/actions/proof.h"
#include "models/stores/postgres/actions/sessionprobe.h"

namespace qs {

/// The actions of allActions() that are particular to PostgreSQL.
class PgActionBackend : public ActionBackend
{
public:
    PgActionBackend(const ConnectionSpec& spec, const Config& config, bool willWrite);

    ServerInfo server() override { return context().sample.server.value(); }
    std::vector<ActionId> candidates() override;
    void plan(Plan& plan) override;
    void takeTurn(const std::stop_token& cancel) override;
    void measureBefore(const Plan& plan) override { m_proof = std::make_unique<Proof>(context(), plan); }
    void run(const Plan& plan, const std::stop_token& cancel, const ProgressSink& sink) override;
    std::vector<Measurement> proof() override;

    PgConnection& connection() { return m_connection; }
    /// Refuses a connection that cannot, or should not, write.
    void checkConnection(Plan& plan);

    const ActionContext& context();
    QString sessionRefusal() const;

private:
    ConnectionSpec m_spec;
    const Config& m_config;
    PgConnection m_connection;
    SessionProbe m_session;
    std::unique_ptr<ActionContext> m_context;
    std::unique_ptr<Proof> m_proof;
};

} // namespace qs
