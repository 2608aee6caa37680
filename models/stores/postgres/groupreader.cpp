#include "models/stores/postgres/groupreader.h"

#include "models/stores/postgres/tally.h"

namespace qs {

GroupsByQueue readDeepestGroups(PgConnection& connection, const QueueTable& table)
{
    SqlPieces pieces = rowPieces(table);
    pieces.insert({{"group", table.layout.expression(Part::Group, {})},
                   {"subgroup", table.layout.expression(Part::Subgroup, "NULL")},
                   {"limit", "50000"}});
    GroupsByQueue groups;
    for (const PgRow& row : connection.read({sqlFile("postgres/deepest_groups", pieces)})) {
        groups[table.queueId(row.text("queue"))].push_back(
            {row.text("name"), Count(row.integer("ready"), row.flag("capped") ? Quality::AtLeast : Quality::Exact),
             row.text("part"), row.integer("part_ready")});
    }
    return groups;
}

} // namespace qs
