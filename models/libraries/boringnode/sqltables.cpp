#include "models/libraries/boringnode/sqltables.h"

#include "models/libraries/boringnode/scheduledates.h"
#include "models/sample/format.h"

namespace qs {

const SqlColumn* SqlTable::column(const QString& named) const
{
    const auto found =
        std::find_if(columns.begin(), columns.end(), [&](const SqlColumn& each) { return each.name == named; });
    return found == columns.end() ? nullptr : &*found;
}

bool SqlTable::holdsJobs() const
{
    return column("queue") && column("status") && column("score") && column("acquired_at") && column("execute_at") &&
           column("finished_at");
}

bool SqlTable::holdsSchedules() const
{
    return column("id") && column("status") && column("cron_expression") && column("every_ms") && column("run_count") &&
           !name.contains("_queuescope_");
}

QString SqlTable::reference(const SqlLink& link, const QString& suffix) const
{
    return (schema.isEmpty() ? schema : schema + '.') + link.identifier(name + suffix);
}

std::vector<SqlTable> findBoringnodeTables(SqlLink& link)
{
    std::vector<SqlTable> tables;
    for (const QStringList& row : link.queryFile("boringnode_columns")) {
        if (tables.empty() || tables.back().schema != row[0] || tables.back().name != row[1])
            tables.push_back({row[0], row[1]});
        tables.back().columns.push_back({row[2], row[3], row[4] == u"1", row[5], row[6] == u"1"});
    }
    return tables;
}

const SqlTable* copyOf(const std::vector<SqlTable>& tables, const SqlTable& table, const QString& suffix)
{
    const auto found = std::find_if(tables.begin(), tables.end(), [&](const SqlTable& each) {
        return each.schema == table.schema && each.name == table.name + suffix;
    });
    return found == tables.end() ? nullptr : &*found;
}

std::vector<SqlIndex> indexesOf(SqlLink& link, const SqlTable& table)
{
    std::vector<SqlIndex> indexes;
    const QString name = link.dialect() == Dialect::Postgres ? table.reference(link) : table.name;
    for (const QStringList& row : link.queryFile("index_columns", {{"name", link.literal(name)}}))
        indexes.push_back({row[0], row[1], row.value(2)});
    return indexes;
}

std::vector<SqlColumn> narrowTextColumns(const SqlLink& link, const SqlTable& table)
{
    const QStringList wide = table.holdsJobs()        ? QStringList{"data", "error"}
                             : table.holdsSchedules() ? QStringList{"payload"}
                                                      : QStringList();
    std::vector<SqlColumn> narrow;
    std::copy_if(table.columns.begin(), table.columns.end(), std::back_inserter(narrow), [&](const SqlColumn& column) {
        return link.dialect() == Dialect::MySql && wide.contains(column.name) && column.type.endsWith("text") &&
               column.type != u"longtext";
    });
    return narrow;
}

QString asText(const SqlLink& link, const SqlColumn& column)
{
    const QString name = link.identifier(column.name);
    if (link.dialect() == Dialect::Postgres && column.type.startsWith("timestamp"))
        return say("to_json(%1) #>> '{}'", name);
    return say("CAST(%1 AS %2)", name, link.dialect() == Dialect::MySql ? "CHAR" : "TEXT");
}

QString nowMsSql(const SqlLink& link)
{
    const char* const clocks[]{"(extract(epoch FROM now()) * 1000)::bigint",
                               "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000",
                               "CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)"};
    return clocks[static_cast<int>(link.dialect())];
}

BoringnodeState::Layout layoutOf(const SqlTable& schedules)
{
    qsizetype old = 0;
    qsizetype converted = 0;
    for (const QString& name : scheduleDateColumns) {
        const SqlColumn* column = schedules.column(name);
        if (column && !schedules.column(name + epochSuffix))
            ++(column->isInteger() ? converted : old);
    }
    return old == scheduleDateColumns.size()         ? BoringnodeState::V07
           : converted == scheduleDateColumns.size() ? BoringnodeState::V08
                                                     : BoringnodeState::HalfWay;
}

static void addSchedules(SqlLink& link, const SqlTable& table, BoringnodeState& state)
{
    const SqlColumn* next = table.column("next_run_at");
    if (!next)
        return;
    const QString sql =
        say("SELECT id, status, %1, %2 FROM %3 ORDER BY status, next_run_at IS NULL, next_run_at LIMIT 500",
            asText(link, *next), nowMsSql(link), table.reference(link));
    for (const QStringList& row : link.query(sql)) {
        Schedule& schedule = state.schedules.emplace_back(Schedule{row[0], row[1] != u"active"});
        try {
            if (const auto date = readScheduleDate(row[2], QTimeZone::utc())) {
                schedule.nextRunIn = std::chrono::milliseconds(date->epochMs - row[3].toLongLong());
                schedule.zoneUnknown = !date->hadZone && link.dialect() != Dialect::Sqlite;
            }
        } catch (const Error&) {
            continue; // shown with no next run; the upgrade names it
        }
    }
}

BoringnodeState readBoringnodeState(SqlLink& link, const std::vector<SqlTable>& tables, const QString& schema)
{
    BoringnodeState state;
    for (const SqlTable& table : tables) {
        if (table.schema != schema)
            continue;
        state.hasNarrowText = state.hasNarrowText || !narrowTextColumns(link, table).empty();
        if (!table.holdsSchedules())
            continue;
        if (!state.needsUpgrade())
            state.layout = layoutOf(table);
        state.hasBackup = state.hasBackup || copyOf(tables, table, backupSuffix);
        // The two name their index differently.
        for (const SqlIndex& index : indexesOf(link, table)) {
            if (index.columns == u"status,next_run_at")
                state.writer = index.name.endsWith("_next_run_idx")        ? "Kysely"
                               : index.name.endsWith("_next_run_at_index") ? "Knex"
                                                                           : "";
        }
        addSchedules(link, table, state);
    }
    return state;
}

} // namespace qs
