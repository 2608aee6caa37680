#pragma once

#include "models/sample/reading.h"

#include <tuple>
#include <vector>

namespace qs {

struct QueueId {
    QString system;
    QString table; ///< schema-qualified, quoted where SQL needs it
    QString name;

    bool operator==(const QueueId&) const = default;
    bool operator<(const QueueId& other) const
    {
        return std::tie(table, name, system) < std::tie(other.table, other.name, other.system);
    }
};

/// One inbox, tenant or group inside a queue.
struct GroupDepth {
    QString name;
    Count ready;
    /// The deepest subdivision (an inbox's chat), or the group itself where there is none.
    QString deepestPart;
    qint64 deepestPartReady = 0;
};

struct QueueStats {
    QueueId id;
    bool paused = false;
    bool deadLetter = false;

    Count ready;
    Count scheduled;
    Count running;
    Count failed;
    /// How long the oldest ready job has been due; zero when none is ready.
    Age oldestReady;

    Rate jobsIn;
    Rate jobsOut;
    /// The rates come from the table's counters and include its other queues.
    bool ratesAreTableWide = false;

    std::vector<GroupDepth> deepestGroups;
};

} // namespace qs
