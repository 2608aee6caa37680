#pragma once

#include "models/sample/reading.h"

#include <vector>

namespace qs {

using RelationId = quint32;

struct VacuumProgress {
    int pid = 0;
    QString phase; ///< empty without pg_monitor
    std::optional<double> fractionScanned;
    std::optional<Seconds> runningFor;
};

/// A table that holds rows: a partition, or a table that has none.
struct PartitionStats {
    RelationId oid = 0;
    QString name;
    qint64 liveTuples = 0;
    qint64 deadTuples = 0;
    /// Dead tuples at which autovacuum takes it, with the table's own options applied.
    qint64 vacuumThreshold = 0;
    bool autovacuumEnabled = true;
    qint64 vacuumCount = 0;
    std::optional<Seconds> sinceVacuum;
    std::optional<Seconds> sinceAnalyze;
    std::optional<VacuumProgress> vacuum;
};

/// A queue table, summed over its partitions.
struct TableStats {
    QString system;
    QString name;
    std::vector<PartitionStats> partitions;

    Count liveTuples;
    Count deadTuples;
    Count vacuumThreshold;
    Rate inserts;
    Rate updates;
    Rate deletes;

    /// Why its rows cannot be read; empty when they can.
    QString error;
};

} // namespace qs
