#include "models/stores/sql/recurring/retentionreader.h"

#include "models/stores/sql/recurring/pagesample.h"

namespace qs {

static Query<std::vector<Retention>> retentionQuery(const QueueTable& table)
{
    const QString sql = fillSql(table.layout.status.retention.text,
                                pageSamplePieces(quoteLiteral(oidArray(table.partitionIds())), 500));
    const auto parse = [sql, name = table.name](const Reply& reply) {
        std::vector<Retention> tables;
        for (const DbRow& row : reply.rows()) {
            const auto whole = [&](const char* column) {
                const auto number = row.number(column);
                return number ? std::optional(qRound64(*number)) : std::nullopt;
            };
            tables.push_back({.table = row.isNull("place") ? name : row.text("place"),
                              .keeps = row.seconds("keeps").value_or(0s),
                              .isAssumed = row.flag("assumed"),
                              .oldest = row.seconds("oldest").value_or(0s),
                              .newest = row.seconds("newest"),
                              .finishedRows = whole("finished").value_or(0),
                              .overdueRows = whole("overdue").value_or(0),
                              .bytes = whole("bytes"),
                              .deletedRows = whole("deleted"),
                              .pruner = row.text("pruner"),
                              .advice = row.text("advice"),
                              .sql = sql,
                              .keptByDesign = row.text("kept_by_design")});
        }
        return tables;
    };
    return {{{{sql}}}, parse};
}

void RetentionReader::prepare(Round& round, const QueueTable& table, const Changes& changes)
{
    if (!table.layout.status.retention)
        return;
    m_query.shortestGap = m_query.failure().isEmpty() ? 5min : 1min;
    m_query.offer(
        round, {.commits = changes.commits}, [&table] { return retentionQuery(table); },
        [this](std::vector<Retention>& tables, const Reply& reply) { compareWithLast(tables, reply.at); });
}

void RetentionReader::compareWithLast(std::vector<Retention>& tables, Instant at) const
{
    const auto& last = m_query.answer();
    for (const Retention& before : last.valueOr({})) {
        for (Retention& now : tables) {
            if (now.table != before.table || !now.deletedRows || !before.deletedRows)
                continue;
            const bool deletes = now.deletedRows > before.deletedRows;
            now.wasSeenDeleting = deletes || before.wasSeenDeleting;
            now.nothingDeletedFor = deletes ? 0s : before.nothingDeletedFor + (at - last.readAt());
        }
    }
}

} // namespace qs
