#pragma once

#include "models/stores/sourcereader.h"
#include "models/stores/sql/discovery.h"
#include "models/stores/sql/explaining/activitymeter.h"
#include "models/stores/sql/explaining/statementreader.h"
#include "models/stores/sql/tablereader.h"

namespace qs {

/// Finds the queue tables of an SQL store, and keeps a reader for each.
class SqlReader : public SourceReader
{
public:
    bool isStarting() const override;
    SqlByTable describedSql() const override { return m_sql; }
    const std::vector<QueueTable>& tables() const { return m_tables; }

protected:
    SqlReader(Dialect dialect, ReadSetup setup, double discoveryPart)
        : m_dialect(dialect), m_setup(std::move(setup)), m_discovery(Purpose::Count, 0s, discoveryPart)
    {
    }

    virtual std::unique_ptr<TableReader> readerFor(const QueueTable& table) const = 0;
    void offerDiscovery(Round& round, const Changes& changes);
    /// Call it between round trips, when no table's request is under way. Returns whether tables were found anew.
    bool adoptTables();
    /// Returns whether the tables are known.
    bool addDiscovery(Sample& sample) const;

    /// For a store that shows its sessions, once they are in the sample.
    void addActivity(Sample& sample);

    /// As readerFor made them, in the order of the tables.
    template <typename Reader>
    std::vector<Reader*> readers() const
    {
        std::vector<Reader*> all;
        all.reserve(m_readers.size());
        for (const auto& reader : m_readers)
            all.push_back(static_cast<Reader*>(reader.get()));
        return all;
    }

    Dialect m_dialect;
    ReadSetup m_setup;
    PacedQuery<Discovery> m_discovery;
    ActivityMeter m_activity;
    StatementReader m_statements{m_dialect};

private:
    bool m_hasNewTables = false;
    Instant m_sessionsReadAt;
    std::vector<QueueTable> m_tables;
    std::vector<std::unique_ptr<TableReader>> m_readers;
    SqlByTable m_sql;
};

/// Throws an Error that names the queue tables if this is none of them.
const QueueTable& tableNamed(const std::vector<QueueTable>& tables, const QString& name, const LibraryHooks& libraries);

} // namespace qs
