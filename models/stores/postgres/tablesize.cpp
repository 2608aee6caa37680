#include "models/stores/postgres/tablesize.h"

namespace qs {

TableSize TableSize::read(PgConnection& connection, const QueueTable& table)
{
    TableSize size;
    for (const DbRow& row : connection.read(table.aboutPartitions("postgres/partition_pages"))) {
        const qint64 pages = row.integer("pages");
        size.pages += pages;
        size.rows += row.integer("rows");
        size.largestPartitionPages = std::max(size.largestPartitionPages, pages);
        if (pages > smallPages / 10)
            size.largePartitions << row.text("relname");
    }
    return size;
}

} // namespace qs
