#pragma once

#include "models/stores/postgres/tablesize.h"
#include "models/stores/postgres/tally.h"

namespace qs {

/// What a sample reads at first, and at most.
constexpr qint64 fewestSampledPages = 600;
constexpr qint64 mostSampledPages = 4000;

/// Estimates a large table's counts from this many pages of each partition.
/// A count whose sampling error could pass 10% comes back as a lower bound, or unknown.
QueueFigures samplePages(PgConnection& connection, const QueueTable& table, const TableSize& size, qint64 pages);

} // namespace qs
