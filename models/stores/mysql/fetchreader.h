#pragma once

#include "models/figures/queuestats.h"
#include "models/figures/tablestats.h"
#include "models/stores/pacedquery.h"
#include "models/stores/sql/indexshape.h"
#include "models/stores/sql/queuetable.h"

#include <span>

namespace qs {

/// The index that a table's fetch needs on MySQL, which has no partial ones. Empty where plain columns cannot serve it.
std::optional<WantedIndex> wantedOnMySql(const QueueTable& table);

/// Judges a MySQL table's indexes, and measures the fetch of its deepest queue.
class MySqlFetchReader
{
public:
    void prepare(Round& round, const QueueTable& table, const Changes& changes, std::span<const QueueStats> queues);

    void complete(TableStats& stats, std::span<QueueStats> queues, Instant now) const;

private:
    PacedQuery<std::vector<IndexStats>> m_indexes{Purpose::Detail, 5s, 0.03};
    PacedQuery<FetchCost> m_fetch{Purpose::Detail, 4s, 0.1};
    QString m_wanted;
    QString m_measuredQueue;
};

} // namespace qs
