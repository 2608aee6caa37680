#pragma once

#include "models/figures/tablestats.h"

namespace qs {

/// A partition without a valid index of the shape that its fetch needs.
struct UnservedPartition {
    const PartitionStats* partition = nullptr;
    /// The index that comes nearest, if any does.
    const IndexStats* nearest = nullptr;

    QString describeFound() const;
};

/// Empty also where the table's fetch or indexes are not known. It points into the table.
std::vector<UnservedPartition> unservedPartitions(const TableStats& table);

/// For a store whose tables are not judged by partition.
bool lacksFetchIndex(const TableStats& table);

} // namespace qs
