#pragma once

#include "models/db/route.h"
#include "models/stores/postgres/causereader.h"
#include "models/stores/postgres/consumertracker.h"
#include "models/stores/postgres/depthreader.h"
#include "models/stores/postgres/readloadmeter.h"
#include "models/stores/postgres/serverprobe.h"
#include "models/stores/postgres/tablestatsprobe.h"
#include "models/stores/store.h"

#include <memory>

namespace qs {

/// Watches PostgreSQL over one connection. What needs no table lock is read first and apart from what does,
/// so a locked table cannot hide its own blocker.
class PgStore : public Store
{
public:
    PgStore(Route route, std::vector<SystemDescription> systems, std::stop_token stop = {});

    Sample poll() override;
    void rest(Seconds length) override;
    JobPage browse(const JobQuery& query) override;
    std::vector<Proposal> candidates() override;

private:
    struct TableState {
        DepthReader depth;
        CauseReader causes;
        ConsumerTracker consumers;
        ReadLoadMeter readLoad;
        /// In this poll: its place in the sample, and the rows that we read ourselves.
        size_t firstQueue = 0;
        size_t queueCount = 0;
        qint64 ownRows = 0;
    };

    void connect();
    void read(Sample& sample);
    void readServer(Sample& sample);
    void readTables(const std::vector<QueueTable>& tables, Sample& sample);
    /// What is read at every poll, if the budget allows; otherwise the last sample again, its figures as old as they
    /// are.
    Sample readWithinBudget();
    /// Starts afresh if the machine has slept, or its clock was set.
    void checkClock();
    /// Leaves each queue in the sample once, with the figures of all its tables.
    void joinQueues(const std::vector<QueueTable>& tables, Sample& sample);
    void readRareSettings(const std::vector<QueueTable>& tables, Sample& sample);
    /// One quick look at the sessions between polls.
    void glance();
    /// Proves that the server still answers.
    void ping();
    void startEpoch();

    Route m_route;
    std::vector<SystemDescription> m_systems;
    std::stop_token m_stop;
    std::unique_ptr<PgConnection> m_connection;

    QString m_lostWhileResting;
    int m_epoch = 0;
    QString m_serverEpoch;
    Seconds m_clockOffset{};

    Question<Discovery> m_discovery = decltype(m_discovery)::seldom(0.005);
    Question<FreezeAge> m_freezeAge = decltype(m_freezeAge)::seldom(0.001, 5s);
    Question<std::vector<ForcedGenericPlan>> m_genericPlans = decltype(m_genericPlans)::seldom(0.001, 5s);
    Question<bool> m_glances{0.005};
    Budget m_budget;
    /// All of a poll that is no question of its own.
    std::shared_ptr<Budget::Claim> m_vitals = std::make_shared<Budget::Claim>(Budget::Claim{0.02});
    Sample m_last;
    CostMeter m_cost;

    bool m_huntsOverflow = false;
    std::vector<Session> m_glimpsedOverflow;
    ServerProbe m_server;
    TableStatsProbe m_tableStats;
    std::map<RelationId, TableState> m_tables;
};

} // namespace qs
