#pragma once

#include "models/stores/batch.h"
#include "models/stores/counts/counted.h"
#include "models/stores/sql/queuetable.h"

namespace qs {

/// What one count of a table reads, with the statements of sql/portable.
struct CountScope {
    static constexpr qint64 cappedRows = 20'000;

    enum Depth {
        /// Lower bounds from the first rows of each state, unless those are all.
        FirstRows,
        /// The same for the waiting jobs, and every other.
        FirstWaiting,
        Everything,
        /// Only how many jobs wait.
        WithoutAges,
    };

    Depth depth = FirstWaiting;
    /// The queues that it has, where an index needs them.
    QStringList queues;
    /// From the first up to the second.
    std::optional<std::pair<qint64, qint64>> ids;
};

/// `since` is the time of the count before, in seconds since 1970 by the server's clock.
Query<Counted> portableCountQuery(const QueueTable& table, const CountScope& scope, double since);

} // namespace qs
