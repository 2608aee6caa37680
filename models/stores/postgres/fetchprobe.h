#pragma once

#include "models/stores/postgres/discovery.h"

namespace qs {

/// Every index of every partition, judged by its shape against the fetch.
std::vector<IndexStats> readIndexes(PgConnection& connection, const QueueTable& table);

/// The workers' fetch for one queue as a plain SELECT, which locks and claims nothing.
QString fetchStatement(const QueueTable& table, const QString& queue, const QString& order);

/// Plans that statement and runs it once, for at most this long.
FetchCost measureFetch(PgConnection& connection, const QueueTable& table, const QString& sql, Seconds limit);

} // namespace qs
