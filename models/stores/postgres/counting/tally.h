#pragma once

#include "models/stores/counts/counted.h"
#include "models/stores/postgres/counting/tablesize.h"

namespace qs {

/// The {columns} and {figures} of a statement that looks at every state of each row. It has only what the table's
/// description can give, which keeps a thousand such statements short.
SqlPieces tallyPieces(const QueueTable& table, double since, bool withActivity);

/// Counts everything in one scan, unless the table has more pages than that; then it finds nothing.
/// `size` gets the table's size either way.
Query<Counted> tallyQuery(const QueueTable& table, qint64 mostPages, double since, std::optional<TableSize>& size);

/// Each queue's activity, by one scan that works out nothing for old rows. The last start of the queues that are
/// `farBehind` is looked for `since` that long ago.
Query<Counted> recentActivityQuery(const QueueTable& table, const QStringList& farBehind, Seconds since);

} // namespace qs
