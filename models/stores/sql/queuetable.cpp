#include "models/stores/sql/queuetable.h"

#include "models/figures/format.h"
#include "models/stores/sql/dialect.h"

namespace qs {

QString oidArray(const std::vector<RelationId>& oids)
{
    QStringList texts;
    for (const RelationId oid : oids)
        texts << QString::number(oid);
    return '{' + texts.join(',') + '}';
}

bool QueueTable::isReadLike(const QueueTable& other) const
{
    const auto facts = [](const QueueTable& table) {
        return std::tie(table.oid, table.system, table.name, table.mainTable, table.defaultQueue, table.layout,
                        table.columns, table.readable, table.missingGrant);
    };
    return facts(*this) == facts(other);
}

SqlPieces QueueTable::placeholders() const
{
    const QString& zone = layout.timeZone;
    return {{"schema", schema},
            {"schema_name", say("(parse_ident(%1))[1]", quoteLiteral(schema))},
            {"table", reference},
            {"archive", schema + '.' + quoteIdentifier(dialect, layout.status.archive.text)},
            {"alias", quoteIdentifier(dialect, bareName)},
            {"failed", layout.jobs.failed.orElse("false")},
            {"oid", QString::number(oid)},
            {"now", sqlOf(dialect).currentTime(layout.isUtc, zone)},
            {"zone", quoteLiteral(zone.isEmpty() ? "UTC" : zone)}};
}

QString QueueTable::inQueue(const QString& queue) const
{
    return queueCondition(layout.jobs.queue.orElse({}), queue, queue == defaultQueue);
}

Statement QueueTable::aboutPartitions(const QString& file) const
{
    return {sqlFile(file, {{"partitions", sqlFile("postgres/partitions", {{"roots", "$1::oid[]"}})}}),
            {oidArray({oid})}};
}

std::vector<RelationId> QueueTable::partitionIds() const
{
    std::vector<RelationId> all;
    std::transform(partitions.begin(), partitions.end(), std::back_inserter(all), std::mem_fn(&Partition::oid));
    return all;
}

std::vector<RelationId> QueueTable::validIndexes() const
{
    std::vector<RelationId> all;
    for (const Partition& partition : partitions)
        all.insert(all.end(), partition.indexes.begin(), partition.indexes.end());
    return all;
}

Statement QueueTable::readCounter() const
{
    std::vector<RelationId> parts = validIndexes();
    for (const Partition& partition : partitions)
        parts.push_back(partition.oid);
    return {sqlFile("postgres/own_reads"), {oidArray(parts)}};
}

QString ageSql(const QueueTable& table, const QString& time)
{
    if (const char* secondsSince = sqlOf(table.dialect).secondsSince)
        return say(secondsSince, time);
    return secondsBetweenSql(table.dialect, time, table.placeholders()["now"]);
}

} // namespace qs
