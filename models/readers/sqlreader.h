#pragma once

#include "models/db/endpoint.h"
#include "models/readers/queues/blockedreader.h"
#include "models/readers/queues/clockreader.h"
#include "models/readers/queues/discovery.h"
#include "models/readers/queues/queuereader.h"
#include "models/readers/queues/registryreader.h"
#include "models/readers/queues/statusreader.h"
#include "models/readers/sourcereader.h"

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

private:
    struct TableReader {
        QueueTable table;
        QueueReader queues;
        StatusReader status;
        RegistryReader registry;
        BlockedReader blocked;
        ClockReader clock;
    };

    void adopt(const std::vector<QueueTable>& tables);

    Endpoint m_endpoint;
    Dialect m_dialect;
    std::vector<SystemDescription> m_systems;
    LibraryReaders m_libraries;
    PacedQuery<DbRows> m_server{Purpose::Vital};
    PacedQuery<Discovery> m_discovery{Purpose::Count, 0s, 0.1};
    bool m_hasNewTables = false;
    std::vector<std::unique_ptr<TableReader>> m_readers;
};

} // namespace qs
