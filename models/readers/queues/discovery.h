#pragma once

#include "models/readers/queues/catalog.h"

namespace qs {

struct Discovery {
    /// Side tables follow their main one.
    std::vector<QueueTable> tables;
    /// Tables that the config names and the database lacks.
    std::vector<BlindSpot> missing;
};

/// Finds queue tables by their columns, among the descriptions for that kind of store.
Query<Discovery> discoveryQuery(Dialect dialect, const std::vector<SystemDescription>& systems);

} // namespace qs
