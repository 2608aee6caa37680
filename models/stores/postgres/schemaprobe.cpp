#include "models/stores/postgres/schemaprobe.h"

#include "models/libraries/boringnode/sqltables.h"
#include "models/stores/postgres/indexshape.h"
#include "models/stores/postgres/tally.h"

namespace qs {

SchemaState readSchemaState(PgConnection& connection, const QueueTable& table)
{
    const auto rowsOf = [&](Part part) {
        return table.layout.has(part) ? connection.read({table.layout[part]}) : DbRows();
    };
    SchemaState state;
    for (const DbRow& row : rowsOf(Part::SchemaVersion)) {
        if (!row.isNull("version"))
            state.version = row.smallInteger("version");
    }
    for (const DbRow& row : rowsOf(Part::Background)) {
        const bool abandoned =
            row.text("status") == u"in_progress" && row.seconds("since_start") > 5min && !row.flag("building");
        state.background.push_back({row.text("name"), row.smallInteger("version"), row.text("table_name"),
                                    row.text("command"), abandoned ? "abandoned" : row.text("status"),
                                    row.text("error")});
    }
    if (table.layout[Part::Schedules] == u"boringnode") {
        const auto link = linkTo(connection, SqlLink::Watch);
        state.boringnode = readBoringnodeState(*link, findBoringnodeTables(*link), table.schema);
    }
    return state;
}

TableSql describeSql(const QueueTable& table)
{
    const auto wanted = WantedIndex::of(table.layout);
    return {rowPieces(table), wanted ? shapeText(wanted->keys, wanted->predicate) : QString(),
            table.layout.has(Part::Unfinished) ? table.layout[Part::Unfinished] : table.layout[Part::Ready],
            table.layout.fetchEvery};
}

std::vector<int> readLockHolders(PgConnection& connection, const QueueTable& table)
{
    const auto answers = connection.readAll({table.aboutPartitions("postgres/lock_holders")});
    std::vector<int> pids;
    for (const DbRow& row : answers.front().rows)
        pids.push_back(row.smallInteger("pid"));
    return pids;
}

} // namespace qs
