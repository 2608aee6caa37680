#pragma once

#include "models/stores/ratemeter.h"
#include "models/stores/sql/sqlreader.h"

namespace qs {

/// Reads a table with the statements of sql/portable, for a store that has no counters or pages to go by.
class PortableTableReader : public TableReader
{
public:
    PortableTableReader(QueueTable table, const LibraryHooks& libraries);

    void prepare(Round& round, const Changes& changes);
    virtual TableFigures figures(Instant now, std::vector<BlindSpot>& blindSpots);

protected:
    /// Once the counts are in.
    virtual void prepareDetails(Round& round, const Changes& changes, const std::vector<QueueStats>& queues);

private:
    /// The rise of its ids stands in for a count of its inserts.
    PacedQuery<DbRows> m_highestId{Purpose::Estimate, 0s, 0.05};
    qint64 m_lastId = 0;
    RateMeter m_idMeter;
    Rate m_inserts;
};

constexpr auto portableNoQueueHint = "the manual's page on queue systems lists those that are read on this store";

/// Reads such a store. Its sql/DIALECT/server.sql may give a `schema_version` and a `data_version` that move with each
/// change.
class PortableReader : public SqlReader
{
public:
    using DescribeServer = std::function<ServerInfo(const QStringList& row)>;

    PortableReader(Dialect dialect, ReadSetup setup, DescribeServer describe)
        : SqlReader(dialect, std::move(setup), 0.1), m_describe(std::move(describe))
    {
    }

    void prepare(Round& round) override;
    Sample sample(Instant now) override;

protected:
    std::unique_ptr<TableReader> readerFor(const QueueTable& table) const override;
    /// The store's own figures. The row is that of server.sql.
    virtual void prepareServer(Round& round, const DbRow& server) = 0;
    virtual void completeServer(Sample& sample, Instant now) = 0;

private:
    DescribeServer m_describe;
    PacedQuery<DbRows> m_server{Purpose::Vital};
};

} // namespace qs
