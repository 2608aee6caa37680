#include "models/history/markers.h"

#include "models/figures/format.h"

namespace qs {

static qint64 vacuumsOf(const TableStats& table)
{
    qint64 total = 0;
    for (const PartitionStats& partition : table.partitions)
        total += partition.vacuumCount;
    return total;
}

QStringList ChangeMarkers::changesOf(const TableStats& table, Known& known)
{
    QStringList changes;
    if (const auto version = table.schema.isKnown() ? table.schema->version : std::nullopt) {
        if (const auto before = std::exchange(known.schemaVersion, version); before && before != version)
            changes << say("%1 went from schema %2 to %3", table.name, *before, *version);
    }
    if (!table.columns.isEmpty()) {
        const QStringList before = std::exchange(known.columns, table.columns);
        if (!before.isEmpty() && before != table.columns && changes.isEmpty())
            changes << say("the columns of %1 changed", table.name);
    }
    const bool hadWorkers = !known.workerVersions.isEmpty();
    for (const Consumer& worker : table.consumers.valueOr({})) {
        if (worker.version.isEmpty() || known.workerVersions.contains(worker.version))
            continue;
        known.workerVersions << worker.version;
        if (hadWorkers)
            changes << say("a worker with %1 %2 started", table.system, worker.version.left(40));
    }
    return changes;
}

std::vector<Marker> ChangeMarkers::find(const Sample& sample, const Sample* previous)
{
    std::vector<Marker> markers;
    for (const TableStats& table : sample.tables) {
        const TableStats* before = previous ? previous->table(table.name) : nullptr;
        if (before && before->deadTuples.isKnown() && vacuumsOf(table) > vacuumsOf(*before))
            markers.push_back({sample.at, table.name, "vacuum"});
        for (const QString& change : changesOf(table, m_tables[table.name]))
            markers.push_back({sample.at, {}, change});
    }
    for (const ServerChange& change : sample.surroundings.valueOr({}).changes) {
        // A queue table's own columns and indexes have markers already.
        const bool isMarked = (change.text.startsWith("column ") || change.text.startsWith("index ")) &&
                              std::ranges::any_of(sample.tables, [&](const TableStats& table) {
                                  return table.name.section('.', -1) == change.table;
                              });
        if (change.at > m_lastChangeAt && !isMarked)
            markers.push_back({change.at, {}, change.text});
    }
    for (const ServerChange& change : sample.surroundings.valueOr({}).changes)
        m_lastChangeAt = std::max(m_lastChangeAt, change.at);
    if (sample.discovered)
        m_tables.removeIf([&](const auto& entry) { return !sample.table(entry.key()); });
    return markers;
}

} // namespace qs
