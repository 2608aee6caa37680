#pragma once

#include "models/stores/postgres/discovery.h"
#include "models/stores/ratemeter.h"

#include <map>

namespace qs {

/// Reads the queue tables' counters and vacuum state. Takes no lock on them.
class TableStatsProbe
{
public:
    /// Fills sample.tables, in the order given.
    void read(PgConnection& connection, const std::vector<QueueTable>& tables, Sample& sample);
    void forgetCounters() { m_meters.clear(); }

private:
    struct Meters {
        std::vector<RelationId> partitions;
        RateMeter inserts;
        RateMeter updates;
        RateMeter deletes;
    };

    static void sumPartitions(const DbRows& rows, const DbRows& vacuums, Meters& meters, TableStats& table);

    std::map<RelationId, Meters> m_meters;
};

} // namespace qs
