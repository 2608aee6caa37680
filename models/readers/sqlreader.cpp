#include "models/readers/sqlreader.h"

#include "models/readers/queues/sidetables.h"
#include "models/readers/queues/sqlcounter.h"

namespace qs {

ServerInfo describeSqlStore(const QStringList& row, const Endpoint& endpoint)
{
    const bool sqlite = endpoint.kind == Endpoint::Sqlite;
    return {.product = sqlite                       ? "SQLite"
                       : row[0].contains("MariaDB") ? "MariaDB"
                                                    : "MySQL",
            .version = row[0].section('-', 0, 0),
            .database = sqlite ? endpoint.displayName() : endpoint.database,
            .identity = row[1] + '/' + endpoint.database,
            .isStandby = row[2] != u"0" && row[2] != u"OFF"};
}

SqlReader::SqlReader(Endpoint endpoint, std::vector<SystemDescription> systems, LibraryReaders libraries)
    : m_endpoint(std::move(endpoint)),
      m_dialect(m_endpoint.kind == Endpoint::Sqlite ? Dialect::Sqlite : Dialect::MySql), m_systems(std::move(systems)),
      m_libraries(std::move(libraries))
{
    // MySQL does not say when its schema has changed.
    m_discovery.shortestGap = m_dialect == Dialect::MySql ? 4s : 0s;
}

void SqlReader::prepare(Round& round)
{
    m_server.offer(round, {}, [this] { return rowsQuery({sqlFile(dialectName(m_dialect) + "/server")}); });
    if (!m_server.ranIn(round))
        return;
    const DbRow server = m_server.answer().isKnown() ? m_server.answer()->at(0) : DbRow::empty();

    m_discovery.offer(
        round, {.commits = server.maybeInteger("schema_version")},
        [this] { return discoveryQuery(m_dialect, m_systems); },
        [this](const Discovery&, const Reply&) { m_hasNewTables = true; });
    if (std::exchange(m_hasNewTables, false))
        adopt(m_discovery.answer()->tables);

    for (const auto& reader : m_readers) {
        const Changes changes{.commits = server.maybeInteger("data_version"),
                              .isUrgent = round.urgentTables.contains(reader->table.mainTable)};
        reader->queues.prepare(round, reader->table, changes, changes, {});
        // On MySQL each statement that fails takes a round trip.
        if (reader->queues.counter().whyUnknown() == lockedReason)
            continue;
        reader->status.prepare(round, reader->table, changes);
        reader->registry.prepare(round, reader->table, changes);
        reader->blocked.prepare(round, reader->table, changes, true);
        reader->clock.prepare(round, reader->table, changes);
    }
}

void SqlReader::adopt(const std::vector<QueueTable>& tables)
{
    std::map<QString, std::unique_ptr<TableReader>> old;
    for (auto& reader : m_readers)
        old[reader->table.name] = std::move(reader);
    m_readers.clear();
    for (const QueueTable& table : tables) {
        auto& reader = old[table.name];
        if (!reader || !reader->table.isReadLike(table))
            reader = std::make_unique<TableReader>(
                TableReader{table, QueueReader(std::make_unique<SqlCounter>()), StatusReader(m_libraries(table))});
        m_readers.push_back(std::move(reader));
    }
}

bool SqlReader::isStarting() const
{
    return !m_discovery.hasRun() || (m_hasNewTables && m_readers.empty()) ||
           std::any_of(m_readers.begin(), m_readers.end(),
                       [](const auto& reader) { return !reader->queues.counter().hasStarted(); });
}

SqlByTable SqlReader::describedSql() const
{
    SqlByTable all;
    for (const auto& reader : m_readers)
        all[reader->table.name].operations = reader->table.operations;
    return all;
}

Sample SqlReader::sample(Instant now)
{
    const Reading<DbRows>& server = m_server.answer();
    Sample sample{.server = server.isKnown() ? Reading<ServerInfo>(describeSqlStore(server->at(0).values(), m_endpoint),
                                                                   Quality::Exact, server.readAt())
                                             : Reading<ServerInfo>::unavailable(server.reason()),
                  .discovered = m_discovery.answer().isKnown()};
    if (!sample.discovered) {
        sample.blindSpots.push_back({"queue tables", m_discovery.answer().reason()});
        return sample;
    }
    sample.blindSpots = m_discovery.answer()->missing;

    std::vector<TableFigures> tables;
    for (const auto& reader : m_readers) {
        TableFigures& figures = tables.emplace_back(
            TableFigures{&reader->table, statsWithoutCounters(reader->table.system, reader->table.name)});
        reader->queues.noteQueues(reader->table, reader->blocked.queues(), now);
        figures.queues = reader->queues.queues(reader->table, now, figures.stats, sample.blindSpots);
        figures.stats.columns = reader->table.columns;
        reader->status.complete(reader->table, figures.stats, now, sample.blindSpots);
        reader->registry.complete(reader->table, figures.stats, sample.blindSpots);
        reader->clock.complete(reader->table, figures.stats);
        for (QueueStats& queue : figures.queues.listed)
            reader->blocked.complete(reader->table, queue, now);
        reader->blocked.complete(reader->table, figures.queues.absent, now);
        reader->blocked.addBlindSpots(reader->table, sample.blindSpots);
    }
    addTables(std::move(tables), sample);
    for (QueueStats& queue : sample.queues) {
        queue.fetch = Reading<FetchCost>::notApplicable("measured on PostgreSQL only");
        queue.times = Reading<QueueTimes>::notApplicable("wait and run times are read on PostgreSQL only");
        queue.failures = queue.retries = Rate::notApplicable(queue.times.reason());
        queue.retrying = Count::notApplicable("attempts are read on PostgreSQL only");
        queue.attempts = Reading<Attempts>::notApplicable(queue.retrying.reason());
    }
    return sample;
}

} // namespace qs
