#pragma once

#include "models/stores/postgres/discovery.h"

#include <span>

namespace qs {

/// One table's share of a system that keeps its jobs in several.
struct TableFigures {
    const QueueTable& table;
    std::span<const QueueStats> queues;
    /// The figures of a queue that it does not list.
    QueueStats absent;
};

/// The main table's queues, with the figures of its side tables added in.
std::vector<QueueStats> joinSideTables(const TableFigures& main, const std::vector<TableFigures>& sides);

} // namespace qs
