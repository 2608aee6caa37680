#pragma once

#include "models/stores/postgres/health/changetracker.h"

namespace qs {

/// Reads the queue tables' counters, vacuums and exclusive locks. Takes no lock on them.
class TableStatsReader
{
public:
    /// Returns whether this poll's answers are in.
    bool prepare(Round& round, const std::vector<QueueTable>& tables, const ServerReader& server,
                 const ChangeTracker& changes);
    /// The tables are others now.
    void restart() { m_plannedInPoll = -1; }

    /// Call it once in a poll for each table, since it moves its rates on.
    TableStats statsOf(const QueueTable& table, const ServerReader& server, Instant now);
    void addBlindSpots(const ServerReader& server, std::vector<BlindSpot>& blindSpots) const;
    /// Who keeps readers out of the table.
    std::vector<int> lockHolders(const QueueTable& table) const;

private:
    struct Counters {
        DbRow row = DbRow::empty();
        Instant readAt;
        std::optional<qint64> mark;
    };
    struct Meters {
        std::vector<RelationId> partitions;
        int epoch = 0;
        RateMeter inserts;
        RateMeter updates;
        RateMeter deletes;
    };

    void plan(const Round& round, const std::vector<QueueTable>& tables, const ServerReader& server,
              const ChangeTracker& changes);
    PartitionStats statsOf(const Partition& partition, const VacuumDefaults& defaults, Instant now) const;
    QString whyNoCounters(const ServerReader& server) const;

    StatementGroup m_answers;
    std::map<QString, Statement> m_statements;
    int m_plannedInPoll = -1;
    bool m_isUnderstood = false;
    QHash<RelationId, Counters> m_counters;
    QHash<RelationId, Meters> m_meters;
    QString m_countersError;
    std::optional<QString> m_progressError;
};

} // namespace qs
