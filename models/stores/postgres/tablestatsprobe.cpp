#include "models/stores/postgres/tablestatsprobe.h"

#include "models/stores/pace.h"

#include <QJsonObject>

namespace qs {

namespace {

PartitionStats partitionFromRow(const DbRow& row, const DbRows& vacuums)
{
    PartitionStats partition{
        .oid = static_cast<RelationId>(row.integer("oid")),
        .name = row.text("name"),
        .bareName = row.text("relname"),
        .schema = row.text("schema"),
        .liveTuples = row.integer("live"),
        .deadTuples = row.integer("dead"),
        .vacuumThreshold = row.integer("threshold"),
        .autovacuumEnabled = row.flag("autovacuum"),
        .vacuumCount = row.integer("vacuums"),
        .changesSinceAnalyze = row.integer("changes_since_analyze"),
        .rowsRead = row.integer("read"),
        .rowsChanged = row.integer("updated") + row.integer("deleted"),
        .sinceVacuum = row.seconds("since_vacuum"),
        .sinceAnalyze = row.seconds("since_analyze"),
    };
    for (const QString& index : row.text("indexes").split(',', Qt::SkipEmptyParts))
        partition.indexes.push_back(index.toUInt());
    const QJsonObject options = row.json("options").toObject();
    for (const QString& key : options.keys())
        partition.options[key] = options[key].toString();
    for (const DbRow& vacuum : vacuums) {
        if (vacuum.integer("relid") == partition.oid) {
            partition.vacuum = {vacuum.smallInteger("pid"), vacuum.text("phase"), vacuum.number("scanned"),
                                vacuum.seconds("running_for")};
        }
    }
    return partition;
}

/// The counters read zero in these cases, which must not pass for a clean table.
QString whyNoCounters(const Answer& statistics, const Reading<ServerInfo>& server)
{
    if (statistics.error)
        return statistics.error->message();
    if (server.isKnown() && server->isStandby)
        return "this is a standby; they belong to the primary";
    if (server.isKnown() && !server->keepsCounters)
        return "track_counts is off";
    return {};
}

} // namespace

void TableStatsProbe::read(PgConnection& connection, const std::vector<QueueTable>& tables, Sample& sample)
{
    std::vector<RelationId> oids;
    oids.reserve(tables.size());
    for (const QueueTable& table : tables)
        oids.push_back(table.oid);
    const auto answers =
        connection.readAll({aboutPartitions("postgres/table_statistics", oids), {sqlFile("postgres/vacuum_progress")}});
    const QString blind = whyNoCounters(answers[0], sample.server);
    if (!blind.isEmpty())
        sample.blindSpots.push_back({"dead tuples, vacuum and table counters", blind});
    if (const auto& error = answers[1].error)
        sample.blindSpots.push_back({"vacuum progress", error->message()});

    std::map<qint64, DbRows> byTable;
    for (const DbRow& row : answers[0].rows)
        byTable[row.integer("root")].push_back(row);
    std::map<RelationId, Meters> meters;
    for (const QueueTable& table : tables) {
        TableStats stats{.system = table.system, .name = table.name};
        if (blind.isEmpty()) {
            sumPartitions(byTable[table.oid], answers[1].rows, meters[table.oid] = m_meters[table.oid], stats);
        } else {
            stats.liveTuples = stats.deadTuples = stats.vacuumThreshold = Count::unavailable(blind);
            stats.inserts = stats.updates = stats.deletes = Rate::unavailable(blind);
        }
        sample.tables.push_back(std::move(stats));
    }
    m_meters = std::move(meters);
}

void TableStatsProbe::sumPartitions(const DbRows& rows, const DbRows& vacuums, Meters& meters, TableStats& table)
{
    std::vector<RelationId> oids;
    for (const DbRow& row : rows) {
        table.partitions.push_back(partitionFromRow(row, vacuums));
        oids.push_back(table.partitions.back().oid);
    }
    // An attached partition brings its whole history into the sums at once.
    if (oids != meters.partitions)
        meters = {.partitions = oids};

    const auto sum = [&](const char* column) {
        qint64 total = 0;
        for (const DbRow& row : rows)
            total += row.integer(column);
        return total;
    };
    const Seconds now = steadyNow();
    table.liveTuples = Count::estimate(sum("live"));
    table.deadTuples = Count::estimate(sum("dead"));
    table.vacuumThreshold = Count::exact(sum("threshold"));
    table.inserts = meters.inserts.add(sum("inserted"), now);
    table.updates = meters.updates.add(sum("updated"), now);
    table.deletes = meters.deletes.add(sum("deleted"), now);
}

} // namespace qs
