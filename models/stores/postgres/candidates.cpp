#include "models/stores/postgres/candidates.h"

#include "models/db/sqltext.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QSet>

namespace qs {

static std::vector<ColumnFacts> columnsFromRow(const DbRow& row)
{
    std::vector<ColumnFacts> columns;
    for (const auto& each : row.json("columns").toArray()) {
        const QJsonObject json = each.toObject();
        columns.push_back(
            {json["name"].toString(), json["sql"].toString(), json["type"].toString(), json["nullable"].toBool()});
        for (const auto& label : json["labels"].toArray())
            columns.back().values[label.toString()] = quoteLiteral(label.toString());
    }
    return columns;
}

std::vector<Proposal> findCandidates(PgConnection& connection, const std::vector<SystemDescription>& systems)
{
    constexpr size_t mostCandidates = 50;
    QSet<qint64> watched;
    for (const QueueTable& table : discoverQueueTables(connection, systems, {}).tables)
        watched << table.oid;

    std::vector<Proposal> found;
    for (const DbRow& row : connection.read({sqlFile("postgres/candidate_tables")})) {
        std::vector<ColumnFacts> columns = columnsFromRow(row);
        if (found.size() == mostCandidates || watched.contains(row.integer("oid")) ||
            !propose(row.text("relname"), columns))
            continue;
        if (ColumnFacts* status = statusColumn(columns); status && status->values.isEmpty()) {
            const auto seen = connection.readAll(
                {{sqlFile("postgres/status_values", {{"column", status->sql}, {"table", row.text("name")}})}});
            for (const DbRow& value : seen.front().rows)
                status->values[value.text("value")] = quoteLiteral(value.text("value"));
        }
        if (auto proposal = propose(row.text("relname"), columns)) {
            proposal->table = row.text("name");
            proposal->rows = row.integer("rows");
            found.push_back(*proposal);
        }
    }
    return found;
}

} // namespace qs
