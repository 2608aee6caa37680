#pragma once

#include "models/readers/health/postgres/serverreader.h"
#include "models/readers/pacedquery.h"
#include "models/readers/queues/queuetable.h"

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
