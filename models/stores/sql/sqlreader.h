#pragma once

#include "models/stores/endpoint.h"
#include "models/stores/mysql/autoincrementreader.h"
#include "models/stores/mysql/sessionreader.h"
#include "models/stores/sourcereader.h"
#include "models/stores/sql/discovery.h"
#include "models/stores/sql/tablereader.h"
#include "models/stores/sqlite/walreader.h"

namespace qs {

/// The server's name and version, its database, and what tells that from others in the journal.
/// The row is that of sql/DIALECT/server.sql.
ServerInfo describeSqlStore(const QStringList& row, const Endpoint& endpoint);

/// Reads a MySQL database or an SQLite file, through the same descriptions as PostgreSQL.
class SqlReader : public SourceReader
{
public:
    SqlReader(Endpoint endpoint, std::vector<SystemDescription> systems, LibraryReaders libraries);

    void prepare(Round& round) override;
    Sample sample(Instant now) override;
    bool isStarting() const override;
    SqlByTable describedSql() const override;

    /// Throws an Error that names the queue tables if this is none of them.
    const QueueTable& table(const QString& name) const;

private:
    void adopt(const std::vector<QueueTable>& tables);

    Endpoint m_endpoint;
    Dialect m_dialect;
    std::vector<SystemDescription> m_systems;
    LibraryReaders m_libraries;
    PacedQuery<DbRows> m_server{Purpose::Vital};
    PacedQuery<Discovery> m_discovery{Purpose::Count, 0s, 0.1};
    bool m_hasNewTables = false;
    std::vector<std::unique_ptr<SqlTableReader>> m_readers;
    MySqlSessionReader m_sessions;
    AutoIncrementReader m_ids;
    WalReader m_log;
};

} // namespace qs
