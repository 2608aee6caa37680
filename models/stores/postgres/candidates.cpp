#include "models/stores/postgres/candidates.h"

#include "models/text/sqltext.h"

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

Query<std::vector<Candidate>> candidatesQuery(const Discovery& watched)
{
    QSet<qint64> taken;
    for (const QueueTable& table : watched.tables) {
        taken << table.oid;
        taken.unite({table.related.begin(), table.related.end()});
    }
    const auto parse = [taken](const Reply& reply) {
        constexpr size_t mostCandidates = 50;
        std::vector<Candidate> found;
        for (const DbRow& row : reply.rows()) {
            Candidate candidate{row.text("name"), row.text("relname"), row.integer("rows"), columnsFromRow(row)};
            if (found.size() < mostCandidates && !taken.contains(row.integer("oid")) &&
                propose(candidate.bareName, candidate.columns))
                found.push_back(std::move(candidate));
        }
        return found;
    };
    return {{{{sqlFile("postgres/candidate_tables")}}}, parse};
}

Query<std::optional<Proposal>> proposalQuery(Candidate candidate)
{
    Batch batch;
    if (const ColumnFacts* status = statusColumn(candidate.columns); status && status->values.isEmpty())
        batch.statements.push_back(
            {sqlFile("postgres/status_values", {{"column", status->sql}, {"table", candidate.table}})});
    return {batch, [candidate](const Reply& reply) {
                std::vector<ColumnFacts> columns = candidate.columns;
                for (const DbRow& value : reply.answers.empty() ? DbRows() : reply.answers.front().rows)
                    statusColumn(columns)->values[value.text("value")] = quoteLiteral(value.text("value"));
                auto proposal = propose(candidate.bareName, columns);
                if (proposal) {
                    proposal->table = candidate.table;
                    proposal->rows = candidate.rows;
                }
                return proposal;
            }};
}

} // namespace qs
