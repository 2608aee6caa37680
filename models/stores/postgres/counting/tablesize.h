#pragma once

#include "models/stores/sql/queuetable.h"

#include <map>

namespace qs {

struct TableSize {
    /// Up to here one scan answers everything at each poll; 8 MB.
    static constexpr qint64 smallPages = 1000;
    /// Up to here that scan is still made now and then, for what only the finished jobs can tell; 100 MB.
    static constexpr qint64 scannablePages = 12'500;
    /// Up to here it is now and then read whole for the few rows of interest; 512 MB.
    static constexpr qint64 wholePages = 65'536;

    qint64 pages = 0;
    std::map<RelationId, qint64> partitionPages;

    static Statement statement(const QueueTable& table);
    static TableSize fromRows(const DbRows& rows);
    static Query<TableSize> query(const QueueTable& table);

    bool isSmall() const { return pages <= smallPages; }
    bool isScannable() const { return pages <= scannablePages; }
    qint64 largestPartitionPages() const;
    /// By bare name. A scan of any other partition is cheap however it is planned.
    QSet<QString> largePartitions(const QueueTable& table) const;
};

} // namespace qs
