#pragma once

#include "models/stores/growthmeter.h"
#include "models/stores/pacedquery.h"
#include "models/stores/postgres/health/serverreader.h"
#include "models/stores/postgres/health/tablemembers.h"

namespace qs {

/// Reads the size of each queue table and of its TOAST, and follows how they grow.
class SizeReader
{
public:
    void follow(const std::vector<QueueTable>& tables);
    /// A table's size would wait behind its lock, so a locked one is left out.
    void noteLock(RelationId table, bool isLocked);
    void prepare(Round& round, const ServerReader& server);
    Reading<std::vector<StoredSize>> sizes(std::vector<BlindSpot>& blindSpots);

private:
    struct Part {
        /// Empty if the last reading left it out.
        std::optional<StoredSize> size;
        GrowthMeter meter{3h};
    };
    struct Table {
        QString name;
        std::vector<RelationId> partitions;
        bool isLocked = false;
        Part rows;
        Part toast;
    };

    void take(const DbRows& rows);

    std::map<RelationId, Table> m_tables;
    PacedQuery<DbRows> m_query{Purpose::Detail, 4s, 0.02};
    bool m_leftSomeOut = false;
};

} // namespace qs
