#pragma once

#include "models/actions/proof.h"
#include "models/actions/workbench.h"

namespace qs {

/// The actions of allActions() that are particular to PostgreSQL.
class PgWorkbench : public Workbench
{
public:
    PgWorkbench(const ConnectionSpec& spec, const Config& config, bool willWrite);

    ServerInfo server() override { return scene().sample.server.value(); }
    std::vector<ActionId> candidates() override;
    void plan(Plan& plan) override;
    void takeTurn(const std::stop_token& cancel) override;
    void measureBefore(const Plan& plan) override { m_proof = std::make_unique<Proof>(scene(), plan); }
    void run(const Plan& plan, const std::stop_token& cancel, const ProgressSink& sink) override;
    std::vector<Measurement> proof() override;

    PgConnection& connection() { return m_connection; }
    /// Refuses a connection that cannot, or should not, write.
    void checkConnection(Plan& plan);

private:
    const Scene& scene();

    ConnectionSpec m_spec;
    const Config& m_config;
    PgConnection m_connection;
    std::unique_ptr<Scene> m_scene;
    std::unique_ptr<Proof> m_proof;
};

} // namespace qs
