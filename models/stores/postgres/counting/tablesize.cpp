#include "models/stores/postgres/counting/tablesize.h"

namespace qs {

Statement TableSize::statement(const QueueTable& table)
{
    return {sqlFile("postgres/partition_pages"), {oidArray(table.partitionIds())}};
}

TableSize TableSize::fromRows(const DbRows& rows)
{
    TableSize size;
    for (const DbRow& row : rows)
        size.pages += size.partitionPages[static_cast<RelationId>(row.integer("oid"))] = row.integer("pages");
    return size;
}

Query<TableSize> TableSize::query(const QueueTable& table)
{
    return {{{statement(table)}}, [](const Reply& reply) { return fromRows(reply.rows()); }};
}

qint64 TableSize::largestPartitionPages() const
{
    qint64 largest = 0;
    for (const auto& entry : partitionPages)
        largest = std::max(largest, entry.second);
    return largest;
}

QSet<QString> TableSize::largePartitions(const QueueTable& table) const
{
    QSet<QString> names;
    for (const Partition& partition : table.partitions) {
        if (const auto found = partitionPages.find(partition.oid);
            found != partitionPages.end() && found->second > smallPages / 4)
            names << partition.bareName;
    }
    return names;
}

} // namespace qs
