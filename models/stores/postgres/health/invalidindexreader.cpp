#include "models/stores/postgres/health/invalidindexreader.h"

namespace qs {

void InvalidIndexReader::follow(const std::vector<QueueTable>& tables)
{
    m_tableOf.clear();
    QString indexFiles;
    for (const QueueTable& table : tables) {
        for (const RelationId related : table.related)
            m_tableOf.insert(related, m_tableOf.value(related, table.mainTable));
        for (const Partition& partition : table.partitions) {
            m_tableOf[partition.oid] = table.name;
            indexFiles += partition.indexFiles;
        }
    }
    // Whoever has just dropped one is waiting to see what came of it.
    if (std::exchange(m_indexFiles, indexFiles) != indexFiles)
        m_query.hurry();
}

void InvalidIndexReader::prepare(Round& round, const ServerReader& server)
{
    if (server.databaseOid().isEmpty())
        return;
    m_query.offer(
        round, {.commits = server.commits()},
        [&server] {
            return rowsQuery({sqlFile("postgres/invalid_indexes"), {server.databaseOid()}});
        },
        [this](const DbRows& rows, const Reply& reply) {
            // A build can fail without any commit.
            if (std::any_of(rows.begin(), rows.end(), [](const DbRow& row) { return row.flag("in_use"); }))
                m_query.expireAt(reply.at);
        });
}

Reading<std::vector<InvalidIndex>> InvalidIndexReader::indexes(std::vector<BlindSpot>& blindSpots) const
{
    if (!m_query.failure().isEmpty())
        blindSpots.push_back({"INVALID indexes", m_query.failure()});
    if (!m_query.answer().isKnown())
        return Reading<std::vector<InvalidIndex>>::unavailable(m_query.answer().reason());
    std::vector<InvalidIndex> found;
    for (const DbRow& row : m_query.answer().value()) {
        if (const QString table = m_tableOf.value(static_cast<RelationId>(row.integer("relation"))); !table.isEmpty())
            found.push_back(
                {row.text("name"), table, row.flag("in_use"), row.flag("is_copy"), row.flag("takes_writes")});
    }
    return {found, Quality::Exact, m_query.trueAt()};
}

} // namespace qs
