#include "models/stores/sql/sqlreader.h"

#include "models/figures/format.h"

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
            .role = sqlite ? QString() : row[3],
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

    QStringList names;
    bool isAnyLocked = false;
    for (const auto& reader : m_readers) {
        reader->prepare(round, {.commits = server.maybeInteger("data_version"),
                                .isUrgent = round.urgentTables.contains(reader->table().mainTable)});
        names << reader->table().name;
        isAnyLocked = isAnyLocked || reader->isLocked();
    }
    if (m_dialect == Dialect::Sqlite)
        return m_log.prepare(round);
    m_sessions.prepare(round, server.text("version").contains("MariaDB"), isAnyLocked);
    if (!names.isEmpty() && !isAnyLocked)
        m_ids.prepare(round, names);
}

void SqlReader::adopt(const std::vector<QueueTable>& tables)
{
    std::map<QString, std::unique_ptr<SqlTableReader>> old;
    for (auto& reader : m_readers)
        old[reader->table().name] = std::move(reader);
    m_readers.clear();
    for (const QueueTable& table : tables) {
        auto& reader = old[table.name];
        if (!reader || !reader->table().isReadLike(table))
            reader = std::make_unique<SqlTableReader>(table, m_libraries(table));
        m_readers.push_back(std::move(reader));
    }
}

bool SqlReader::isStarting() const
{
    return !m_discovery.hasRun() || (m_hasNewTables && m_readers.empty()) ||
           std::any_of(m_readers.begin(), m_readers.end(), [](const auto& reader) { return !reader->hasStarted(); });
}

SqlByTable SqlReader::describedSql() const
{
    SqlByTable all;
    for (const auto& reader : m_readers)
        all[reader->table().name].operations = reader->table().operations;
    return all;
}

const QueueTable& SqlReader::table(const QString& name) const
{
    QStringList names;
    for (const auto& reader : m_readers) {
        if (reader->table().name == name)
            return reader->table();
        names << reader->table().name;
    }
    throw Error(
        say("%1 is not a queue table; this database has %2.", name, names.isEmpty() ? "none" : names.join(", ")));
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
    tables.reserve(m_readers.size());
    for (const auto& reader : m_readers)
        tables.push_back(reader->figures(now, sample.blindSpots));
    addTables(std::move(tables), sample);
    if (m_dialect == Dialect::Sqlite) {
        sample.writeAheadLog = m_log.log();
    } else if (server.isKnown()) {
        sample.serverHealth = ServerHealth::notApplicable("only PostgreSQL shows this");
        sample.serverHealth->sequences = m_ids.sequences(sample.blindSpots);
        m_sessions.complete(sample, now);
    }
    return sample;
}

} // namespace qs
