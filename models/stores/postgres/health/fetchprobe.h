#pragma once

#include "models/stores/sql/queuetable.h"

namespace qs {

/// The workers' fetch as a plain SELECT, which locks and claims nothing. `inQueue` picks the queue's rows.
QString fetchStatement(const QueueTable& table, const QString& inQueue, const QString& order);

/// Plans the fetch of one queue and runs it once, for at most this long.
Query<FetchCost> fetchCostQuery(const QueueTable& table, const QString& queue, const QString& order, Seconds limit);

} // namespace qs
