#pragma once

#include "models/figures/sample.h"

namespace qs {

/// Keeps one table's queues within the limit: those that stand out most in any way, in the order that they had.
/// Notes a blind spot if one that is left out may hold a job.
void keepWorstQueues(std::vector<QueueStats>& queues, const QString& table, std::vector<BlindSpot>& blindSpots);

/// For a table with more queues than are counted.
BlindSpot uncountedQueuesOf(const QString& table);

} // namespace qs
