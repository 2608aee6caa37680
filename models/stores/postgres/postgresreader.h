#pragma once

#include "models/stores/postgres/health/gaugereader.h"
#include "models/stores/postgres/health/invalidindexreader.h"
#include "models/stores/postgres/health/notifylockreader.h"
#include "models/stores/postgres/health/sequencereader.h"
#include "models/stores/postgres/health/sizereader.h"
#include "models/stores/postgres/health/tablestatsreader.h"
#include "models/stores/postgres/pgtablereader.h"
#include "models/stores/sourcereader.h"
#include "models/stores/sql/discovery.h"

namespace qs {

/// Reads a PostgreSQL database. A steady poll asks for the server's state and the change counters, then counts the
/// tables that have changed, and then asks whatever those counts call for.
class PostgresReader : public SourceReader
{
public:
    struct Setup {
        int serverVersion = 0;
        /// "host:port".
        QString address;
        std::vector<SystemDescription> systems;
        LibraryReaders libraries;
        /// Without, it reads only the tables' statistics, indexes and schema.
        bool countsJobs = true;
    };

    explicit PostgresReader(Setup setup) : m_setup(std::move(setup)), m_server(m_setup.serverVersion, m_setup.address)
    {
    }

    void prepare(Round& round) override;
    Sample sample(Instant now) override;
    bool isStarting() const override;
    SqlByTable describedSql() const override { return m_sql; }
    std::optional<Seconds> glanceEvery(Instant now) const override;
    void prepareGlance(Round& round) override;

    const std::vector<QueueTable>& tables() const { return m_tables; }

private:
    void prepareDiscovery(Round& round);
    void adopt(const std::vector<QueueTable>& tables);
    void prepareTables(Round& round);
    void prepareSettings(Round& round);
    void prepareLimits(Round& round);
    void completeHealth(Sample& sample);
    /// For how long counters that stand still are believed, given what a second look would cost.
    Seconds trustedFor(Seconds cost, double share) const;

    Setup m_setup;
    ServerReader m_server;
    ChangeTracker m_changes;
    TableStatsReader m_tableStats;
    int m_hintedInPoll = -1;
    std::optional<int> m_countsOnlyInPoll;

    PacedQuery<Discovery> m_discovery{Purpose::Count, 0s, 0.2};
    bool m_hasNewTables = false;
    std::vector<QueueTable> m_tables;
    /// In the order of the tables.
    std::vector<std::unique_ptr<PgTableReader>> m_readers;
    SqlByTable m_sql;

    GaugeReader m_gauges;
    SequenceReader m_sequences;
    SizeReader m_sizes;
    InvalidIndexReader m_invalidIndexes;
    NotifyLockReader m_notifyLock;
    PacedQuery<std::vector<ForcedGenericPlan>> m_genericPlans{Purpose::Detail, 5s, 0.03};
    std::optional<Seconds> m_glanceCost;
};

} // namespace qs
