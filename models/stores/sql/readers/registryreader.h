#pragma once

#include "models/stores/pacedquery.h"
#include "models/stores/sql/queuetable.h"

namespace qs {

/// Reads a library's own list of its workers.
class RegistryReader
{
public:
    void prepare(Round& round, const QueueTable& table, const Changes& changes);
    void complete(const QueueTable& table, TableStats& stats, std::vector<BlindSpot>& blindSpots) const;

private:
    PacedQuery<std::vector<Consumer>> m_registry{Purpose::Detail, 2s};
};

} // namespace qs
