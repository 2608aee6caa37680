#include "models/stores/sql/sqlreader.h"

#include "models/figures/format.h"

namespace qs {

void SqlReader::offerDiscovery(Round& round, const Changes& changes)
{
    m_discovery.offer(
        round, changes, [this] { return discoveryQuery(m_dialect, m_setup.systems); },
        [this](const Discovery&, const Reply&) { m_hasNewTables = true; });
}

bool SqlReader::adoptTables()
{
    if (!std::exchange(m_hasNewTables, false))
        return false;
    std::map<QString, std::unique_ptr<TableReader>> old;
    for (auto& reader : m_readers)
        old[reader->table().name] = std::move(reader);
    m_readers.clear();
    m_sql.clear();
    m_tables = m_discovery.answer()->tables;
    m_activity.follow(m_tables);
    for (const QueueTable& table : m_tables) {
        auto& reader = old[table.name];
        if (reader && reader->table().isReadLike(table))
            reader->update(table);
        else
            reader = readerFor(table);
        const TableSql sql = m_sql[table.name] = reader->describe();
        // A side table's periodic work is the queues', which go by the main table.
        if (table.isSide())
            m_sql[table.mainTable].periodicTasks += sql.periodicTasks;
        m_readers.push_back(std::move(reader));
    }
    return true;
}

bool SqlReader::isStarting() const
{
    return !m_discovery.hasRun() || (m_hasNewTables && m_readers.empty()) ||
           (m_setup.countsJobs && !std::ranges::all_of(m_readers, &TableReader::hasStarted));
}

bool SqlReader::addDiscovery(Sample& sample) const
{
    const Reading<Discovery>& found = m_discovery.answer();
    if (found.isKnown())
        std::ranges::copy(found->missing, std::back_inserter(sample.blindSpots));
    else
        sample.blindSpots.push_back({"queue tables", found.reason()});
    return sample.discovered = found.isKnown();
}

void SqlReader::addActivity(Sample& sample)
{
    const auto& sessions = sample.health().sessions;
    if (!sessions.isKnown()) {
        sample.activity = Reading<SessionActivity>::unavailable(sessions.reason());
        return;
    }
    if (std::exchange(m_sessionsReadAt, sessions.readAt()) != sessions.readAt())
        m_activity.add(sessions.value(), true, sessions.readAt());
    SessionActivity activity = m_activity.take();
    activity.statements = m_statements.statements(m_activity, sessions.readAt());
    sample.activity = {std::move(activity), Quality::Estimate, sessions.readAt()};
}

const QueueTable& tableNamed(const std::vector<QueueTable>& tables, const QString& name, const LibraryHooks& libraries)
{
    QStringList names;
    for (const QueueTable& each : tables) {
        if (each.name == name || (each.schema == name && libraries.isNamedBySchema(each.system)))
            return each;
        names << each.name;
    }
    throw Error(
        say("%1 is not a queue table; this database has %2.", name, names.isEmpty() ? "none" : names.join(", ")));
}

} // namespace qs
