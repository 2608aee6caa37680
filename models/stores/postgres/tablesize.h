#pragma once

#include "models/stores/postgres/discovery.h"

#include <QSet>

namespace qs {

struct TableSize {
    /// Up to here one scan answers everything at each poll; 20 MB.
    static constexpr qint64 smallPages = 2500;
    /// Up to here a rarer scan answers what no index does; 100 MB.
    static constexpr qint64 scannablePages = 12'500;

    static constexpr qint64 scannableRows = 500'000;

    qint64 pages = 0;
    /// As of the last ANALYZE.
    qint64 rows = 0;
    qint64 largestPartitionPages = 0;
    /// A scan of any other partition is cheap however it is planned.
    QSet<QString> largePartitions;

    static TableSize read(PgConnection& connection, const QueueTable& table);
    bool isSmall() const { return pages <= smallPages; }
    bool isScannable() const { return isSmall() || (pages <= scannablePages && rows <= scannableRows); }
};

} // namespace qs
