#pragma once

#include "models/stores/pacedquery.h"
#include "models/stores/postgres/health/serverreader.h"
#include "models/stores/sql/queuetable.h"

namespace qs {

/// Finds the INVALID indexes of the queue tables, their partitions, their TOAST and the tables that their descriptions
/// name. One statement covers them all, and takes no lock on any.
class InvalidIndexReader
{
public:
    void follow(const std::vector<QueueTable>& tables);
    void prepare(Round& round, const ServerReader& server);
    Reading<std::vector<InvalidIndex>> indexes(std::vector<BlindSpot>& blindSpots) const;

private:
    /// The queue table that each relation belongs to.
    QHash<RelationId, QString> m_tableOf;
    QString m_indexFiles;
    PacedQuery<DbRows> m_query{Purpose::Detail, 2s, 0.01};
};

} // namespace qs
