#pragma once

#include "models/stores/pacedquery.h"
#include "models/stores/sql/queuetable.h"

namespace qs {

/// Reads when a table's jobs were made, from a bounded number of its pages.
class ArrivalReader
{
public:
    static bool canRead(const QueueTable& table);

    void prepare(Round& round, const QueueTable& table, const Changes& changes);
    const PacedQuery<TableArrivals>& query() const { return m_query; }

private:
    PacedQuery<TableArrivals> m_query{Purpose::Detail, 5min, 0.02};
};

} // namespace qs
