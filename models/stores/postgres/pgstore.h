#pragma once

#include "models/stores/postgres/depthreader.h"
#include "models/stores/postgres/groupreader.h"
#include "models/stores/postgres/serverprobe.h"
#include "models/stores/postgres/tablestatsprobe.h"
#include "models/stores/store.h"

namespace qs {

/// Watches PostgreSQL over one connection. What needs no table lock is read first and apart from what does,
/// so a locked table cannot hide its own blocker.
class PgStore : public Store
{
public:
    PgStore(ConnectionSpec spec, std::vector<SystemDescription> systems, std::stop_token stop = {});

    Sample poll() override;

private:
    struct TableState {
        DepthReader depth;
        Question<GroupsByQueue> groups{0.002, 2s};
    };

    void connect();
    void read(Sample& sample);
    void readServer(Sample& sample);
    void readTable(const QueueTable& table, TableStats& stats, Sample& sample);
    void startEpoch();

    ConnectionSpec m_spec;
    std::vector<SystemDescription> m_systems;
    std::stop_token m_stop;
    std::unique_ptr<PgConnection> m_connection;

    int m_epoch = 0;
    QString m_serverEpoch;
    Seconds m_clockOffset{};

    Question<Discovery> m_discovery{0.005};
    ServerProbe m_server;
    TableStatsProbe m_tableStats;
    std::map<RelationId, TableState> m_tables;
};

} // namespace qs
