#include "models/libraries/boringnode/sqltables.h"

#include "models/figures/format.h"
#include "models/libraries/boringnode/scheduledates.h"
#include "models/libraries/boringnode/sqlstore.h"
#include "models/text/sqltext.h"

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

QString SqlTable::reference(Dialect dialect, const QString& suffix) const
{
    return (schema.isEmpty() ? schema : schema + '.') + quoteIdentifier(dialect, name + suffix);
}

static std::vector<SqlTable> tablesFromColumns(const TextRows& rows)
{
    std::vector<SqlTable> tables;
    for (const QStringList& row : rows) {
        if (tables.empty() || tables.back().schema != row[0] || tables.back().name != row[1])
            tables.push_back({row[0], row[1]});
        tables.back().columns.push_back({row[2], row[3], row[4] == u"1", row[5], row[6] == u"1"});
    }
    return tables;
}

Query<std::vector<SqlTable>> boringnodeTablesQuery(Dialect dialect)
{
    return {{{{sqlFile(dialectName(dialect) + "/boringnode_columns")}}},
            [](const Reply& reply) { return tablesFromColumns(textsOf(reply.rows())); }};
}

std::vector<SqlTable> findBoringnodeTables(SqlLink& link)
{
    return tablesFromColumns(link.queryFile("boringnode_columns"));
}

const SqlTable* copyOf(const std::vector<SqlTable>& tables, const SqlTable& table, const QString& suffix)
{
    const auto found = std::find_if(tables.begin(), tables.end(), [&](const SqlTable& each) {
        return each.schema == table.schema && each.name == table.name + suffix;
    });
    return found == tables.end() ? nullptr : &*found;
}

static QString indexesSql(Dialect dialect, const SqlTable& table)
{
    const QString name = sqlOf(dialect).hasSchemasAndZones ? table.reference(dialect) : table.name;
    return sqlFile(dialectName(dialect) + "/index_columns", {{"name", quoteLiteral(dialect, name)}});
}

std::vector<SqlIndex> indexesOf(SqlLink& link, const SqlTable& table)
{
    std::vector<SqlIndex> indexes;
    for (const QStringList& row : link.query(indexesSql(link.dialect(), table)))
        indexes.push_back({row[0], row[1], row.value(2)});
    return indexes;
}

std::vector<SqlColumn> narrowTextColumns(Dialect dialect, const SqlTable& table)
{
    const QStringList wide = table.holdsJobs()        ? QStringList{"data", "error"}
                             : table.holdsSchedules() ? QStringList{"payload"}
                                                      : QStringList();
    std::vector<SqlColumn> narrow;
    std::copy_if(table.columns.begin(), table.columns.end(), std::back_inserter(narrow), [&](const SqlColumn& column) {
        return boringnodeOn(dialect).hasNarrowText && wide.contains(column.name) && column.type.endsWith("text") &&
               column.type != u"longtext";
    });
    return narrow;
}

QString asText(Dialect dialect, const SqlColumn& column)
{
    const QString name = quoteIdentifier(dialect, column.name);
    const char* own = boringnodeOn(dialect).timestampAsText;
    return own && column.type.startsWith("timestamp") ? say(own, name) : asTextSql(dialect, name);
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

static Schedule scheduleFrom(const QStringList& row, Dialect dialect)
{
    Schedule schedule{row[0], row[1] != u"active"};
    try {
        if (const auto date = readScheduleDate(row[2], QTimeZone::utc())) {
            schedule.nextRunIn = std::chrono::milliseconds(date->epochMs - row[3].toLongLong());
            schedule.zoneUnknown = !date->hadZone && !boringnodeOn(dialect).datesAreUtc;
        }
    } catch (const Error&) {
        return schedule; // shown with no next run; the upgrade names it
    }
    return schedule;
}

Query<BoringnodeState> boringnodeStateQuery(Dialect dialect, const std::vector<SqlTable>& tables, const QString& schema)
{
    BoringnodeState known;
    // For each table of schedules, its indexes and then its rows.
    Batch batch;
    for (const SqlTable& table : tables) {
        if (table.schema != schema)
            continue;
        known.hasNarrowText = known.hasNarrowText || !narrowTextColumns(dialect, table).empty();
        if (!table.holdsSchedules())
            continue;
        if (!known.needsUpgrade())
            known.layout = layoutOf(table);
        known.hasBackup = known.hasBackup || copyOf(tables, table, backupSuffix);
        if (const SqlColumn* next = table.column("next_run_at")) {
            batch.statements.push_back({indexesSql(dialect, table)});
            batch.statements.push_back(
                {say("SELECT id, status, %1, %2 FROM %3 ORDER BY status, next_run_at IS NULL, next_run_at LIMIT 500",
                     asText(dialect, *next), boringnodeOn(dialect).nowMs, table.reference(dialect))});
        }
    }
    return {batch, [known, dialect](const Reply& reply) {
                BoringnodeState state = known;
                for (size_t i = 0; i < reply.answers.size(); i += 2) {
                    // The two name their index differently.
                    for (const QStringList& index : textsOf(reply.rows(i))) {
                        if (index[1] == u"status,next_run_at")
                            state.writer = index[0].endsWith("_next_run_idx")        ? "Kysely"
                                           : index[0].endsWith("_next_run_at_index") ? "Knex"
                                                                                     : "";
                    }
                    for (const QStringList& row : textsOf(reply.rows(i + 1)))
                        state.schedules.push_back(scheduleFrom(row, dialect));
                }
                return state;
            }};
}

} // namespace qs
