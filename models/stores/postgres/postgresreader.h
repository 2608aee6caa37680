#pragma once

#include "models/stores/postgres/health/gaugereader.h"
#include "models/stores/postgres/health/invalidindexreader.h"
#include "models/stores/postgres/health/notifylockreader.h"
#include "models/stores/postgres/health/sequencereader.h"
#include "models/stores/postgres/health/sizereader.h"
#include "models/stores/postgres/health/tablestatsreader.h"
#include "models/stores/postgres/pgtablereader.h"
#include "models/stores/sql/explaining/surroundingsreader.h"
#include "models/stores/sql/sqlreader.h"

namespace qs {

/// Reads a PostgreSQL database. A steady poll asks for the server's state and the change counters, then counts the
/// tables that have changed, and then asks whatever those counts call for.
class PostgresReader : public SqlReader
{
public:
    explicit PostgresReader(ReadSetup setup)
        : SqlReader(Dialect::Postgres, std::move(setup), 0.2), m_server(m_setup.peer.version, m_setup.peer.address)
    {
    }

    void prepare(Round& round) override;
    Sample sample(Instant now) override;
    std::optional<Seconds> sessionSampleEvery(Instant now) const override;
    void prepareSessionSample(Round& round) override;

private:
    void prepareDiscovery(Round& round);
    std::unique_ptr<TableReader> readerFor(const QueueTable& table) const override;
    void followTables();
    void prepareTables(Round& round);
    void prepareSettings(Round& round);
    void prepareLimits(Round& round);
    bool doubtsConsumer(Instant now) const;
    void completeHealth(Sample& sample);
    /// For how long counters that stand still are believed, given what a second look would cost.
    Seconds trustedFor(Seconds cost, double share) const;

    ServerReader m_server;
    ChangeTracker m_changes;
    TableStatsReader m_tableStats;
    int m_hintedInPoll = -1;
    std::optional<int> m_countsOnlyInPoll;

    GaugeReader m_gauges;
    SequenceReader m_sequences;
    SizeReader m_sizes;
    InvalidIndexReader m_invalidIndexes;
    NotifyLockReader m_notifyLock;
    PacedQuery<std::vector<ForcedGenericPlan>> m_genericPlans{Purpose::Detail, 5s, 0.03};
    SurroundingsReader m_surroundings{Dialect::Postgres};
    std::optional<Seconds> m_sessionSampleCost;
    bool m_isUrgent = false;
};

} // namespace qs
