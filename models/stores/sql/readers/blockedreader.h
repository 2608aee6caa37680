#pragma once

#include "models/stores/rowlimit.h"
#include "models/stores/sql/queuetable.h"

#include <map>

namespace qs {

/// Reads the unfinished jobs that no worker can take: those that are blocked, and those in no known state.
class BlockedReader
{
public:
    /// `isScannable` says that a query which no index serves is affordable.
    void prepare(Round& round, const QueueTable& table, const Changes& changes, bool isScannable);
    /// The queues that have such jobs, which may have no others.
    QStringList queues() const;
    /// Its held keys must be filled in by now.
    void complete(const QueueTable& table, QueueStats& queue, Instant now) const;
    void addBlindSpots(const QueueTable& table, std::vector<BlindSpot>& blindSpots) const;

private:
    struct OfQueue {
        qint64 jobs = 0;
        Seconds waited{};
        std::vector<JobGroup> groups;
    };
    struct Groups {
        std::map<QString, OfQueue> byQueue;
        bool isPartial = false;
    };

    static Query<Groups> groupsQuery(const QueueTable& table, const SqlPart& sql, bool isScannable, qint64 mostJobs);
    /// With the time since the reading added to each wait.
    static Reading<OfQueue> groupsOf(const PacedQuery<Groups>& query, const QString& queue, Instant now);

    PacedQuery<Groups> m_blocked{Purpose::Detail, 2s, 0.05};
    PacedQuery<Groups> m_unaccounted{Purpose::Detail, 5s, 0.03};
    RowLimit m_blockedLimit{50'000};
};

} // namespace qs
