#pragma once

#include <QString>

#include <vector>

namespace qs {

/// A lock on a table's definition, which every statement takes and a transaction keeps.
struct MetadataLock {
    int pid = 0;
    QString table;
    /// MySQL's word, such as SHARED_READ.
    QString type;
    bool isGranted = false;
};

/// The sessions that a request waits for: those that hold a lock in its way, or else those ahead of it that want one.
std::vector<int> blockersOf(const MetadataLock& request, const std::vector<MetadataLock>& all);

} // namespace qs
