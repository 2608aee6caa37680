#pragma once

#include "models/libraries/boringnode/sqlstore.h"
#include "models/stores/sql/sqlactionconnection.h"

namespace qs {

/// boringnode's actions on PostgreSQL, MySQL and SQLite.
class BoringnodeSqlTask : public Task
{
public:
    explicit BoringnodeSqlTask(SqlActionConnection& connection)
        : m_link(&connection.link()), m_store(boringnodeOn(m_link->dialect()))
    {
    }

    QStringList targets(const ActionRequest& request) override;
    void plan(Plan& plan) override;
    void measureBefore(const Plan&) override { m_before = describeTables(); }
    void run(const Plan& plan, const std::stop_token& cancel, const ProgressSink& sink) override;
    std::vector<Measurement> proof() override { return compared(m_before, describeTables()); }

private:
    void planUpgrade(const std::vector<SqlTable>& tables, const SqlTable& table, Plan& plan);
    void planUndo(const std::vector<SqlTable>& tables, const SqlTable& table, Plan& plan);
    void planWidening(const SqlTable& table, Plan& plan);
    QStringList signsOfUse(const std::vector<SqlTable>& tables);
    void runSteps(const Plan& plan, size_t& done, const std::stop_token& cancel, const ProgressSink& sink);
    void verify(const Plan& plan);
    std::vector<Measurement> describeTables();

    SqlLink* m_link;
    const BoringnodeStore& m_store;
    /// What each table must read back as.
    std::map<QString, std::vector<ConvertedSchedule>> m_expected;
    std::vector<Measurement> m_before;
};

} // namespace qs
