#pragma once

#include "models/stores/counts/counted.h"
#include "models/stores/rowlimit.h"
#include "models/stores/sql/queuetable.h"
#include "models/stores/sql/statefilter.h"

#include <span>

namespace qs {

constexpr size_t mostNamedJobs = 12'000;

/// For SqlDialect::attempts, in SQL that any store takes.
QString portableAttemptsSql(const QueueTable& table, const std::vector<StateFilter>& states, bool isScannable,
                            qint64 limit);

/// Reads the attempts of a table's waiting and running jobs.
class AttemptReader
{
public:
    /// `states` are those that can be found at a bearable cost, and `queues` the latest figures.
    void prepare(Round& round, const QueueTable& table, const Changes& changes, std::span<const QueueStats> queues,
                 const std::vector<StateFilter>& states, bool isScannable, bool countsEveryState);
    void complete(const QueueTable& table, QueueStats& queue, Instant now) const;
    void addBlindSpots(const QueueTable& table, std::vector<BlindSpot>& blindSpots) const;

private:
    struct OfQueue {
        qint64 retrying = 0;
        std::optional<Seconds> oldestRetrying;
        Attempts attempts;
    };
    struct Found {
        std::map<QString, OfQueue> byQueue;
        Quality quality = Quality::Exact;
    };

    static Found parse(const DbRows& rows, const QString& defaultQueue, Quality quality, qint64 limit);

    PacedQuery<Found> m_found{Purpose::Detail, 2s, 0.06};
    RowLimit m_limit{10'000};
    /// When the table was last counted to have no waiting or running job. That is the answer until the next is read.
    std::optional<Instant> m_emptyAt;
    /// No index leads to the waiting or running jobs of a large table.
    bool m_isOutOfReach = false;
};

} // namespace qs
