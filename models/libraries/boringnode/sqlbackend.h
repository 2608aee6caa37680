#pragma once

#include "models/libraries/boringnode/conversion.h"
#include "models/stores/postgres/actions/pgactionconnection.h"

#include <map>

namespace qs {

/// boringnode's actions on PostgreSQL, MySQL and SQLite.
class BoringnodeSqlBackend : public ActionBackend
{
public:
    BoringnodeSqlBackend(const Endpoint& endpoint, bool willWrite);
    BoringnodeSqlBackend(std::unique_ptr<PgActionBackend> postgres, bool willWrite);

    ServerInfo server() override;
    std::vector<ActionId> candidates() override;
    void plan(Plan& plan) override;
    void takeTurn(const std::stop_token& cancel) override;
    void measureBefore(const Plan&) override { m_before = describeTables(); }
    void run(const Plan& plan, const std::stop_token& cancel, const ProgressSink& sink) override;
    std::vector<Measurement> proof() override;

private:
    void planUpgrade(const std::vector<SqlTable>& tables, const SqlTable& table, Plan& plan);
    void planUndo(const std::vector<SqlTable>& tables, const SqlTable& table, Plan& plan);
    void planWidening(const SqlTable& table, Plan& plan);
    QStringList signsOfUse(const std::vector<SqlTable>& tables);
    void runSteps(const Plan& plan, size_t& done, const std::stop_token& cancel, const ProgressSink& sink);
    void verify(const Plan& plan);
    std::vector<Measurement> describeTables();

    Endpoint m_endpoint;
    std::unique_ptr<PgActionBackend> m_postgres;
    std::unique_ptr<SqlLink> m_link;
    /// What each table must read back as.
    std::map<QString, std::vector<ConvertedSchedule>> m_expected;
    std::vector<Measurement> m_before;
};

} // namespace qs
