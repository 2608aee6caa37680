#pragma once

#include "models/stores/postgres/tally.h"

namespace qs {

/// Estimates a large table's counts from a fixed number of its pages.
/// A count with too few rows behind it comes back as a lower bound, or unknown.
QueueFigures samplePages(PgConnection& connection, const QueueTable& table, qint64 largestPartitionPages);

} // namespace qs
