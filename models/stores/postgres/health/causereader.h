#pragma once

#include "models/stores/pacedquery.h"
#include "models/stores/sql/queuetable.h"

#include <map>
#include <span>

namespace qs {

/// Runs the queries that explain a table's backlog. Each runs only when it has something to explain.
class CauseReader
{
public:
    /// `queues` are the latest figures.
    void prepare(Round& round, const QueueTable& table, const Changes& changes, std::span<const QueueStats> queues,
                 bool isScannable);
    void complete(const QueueTable& table, std::span<QueueStats> queues, std::vector<BlindSpot>& blindSpots) const;
    /// The table's indexes have changed, and with them perhaps the fetch.
    void hurry();

private:
    void prepareFetches(Round& round, const QueueTable& table, const Changes& changes,
                        std::span<const QueueStats> queues);

    /// By queue. A fetch that takes long is measured less often.
    std::map<QString, PacedQuery<FetchCost>> m_fetches;
    QStringList m_measured;
    PacedQuery<DbRows> m_groups{Purpose::Detail, 2s, 0.1};
    PacedQuery<DbRows> m_held{Purpose::Detail, 2s, 0.1};
};

} // namespace qs
