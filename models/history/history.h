#pragma once

#include "models/history/series.h"
#include "models/sample/sample.h"

#include <map>

namespace qs {

enum class Metric {
    // of a queue
    Ready,
    Scheduled,
    Running,
    Failed,
    OldestReady,
    JobsIn,
    JobsOut,
    // of a table
    DeadTuples,
    LiveTuples,
    VacuumThreshold,
    // of the server
    Subtransactions,
    SubtransTraffic,
    HorizonAge,
};

/// Something that happened to a table at one moment, such as a vacuum.
struct Marker {
    Instant at;
    QString table;
    QString label;
};

/// What one source looked like over time: its latest sample whole, and bounded series behind it.
class History
{
public:
    /// Polls further apart than this have a gap between them.
    explicit History(Seconds longestSilence = 30s) : m_longestSilence(longestSilence) {}

    void add(Sample sample);

    bool isEmpty() const { return m_startedAt == Instant(); }
    Instant startedAt() const { return m_startedAt; }
    const Sample& latest() const { return m_latest; }
    /// The queues last seen, which outlast a lost connection.
    const std::vector<QueueId>& knownQueues() const { return m_knownQueues; }
    /// A table's metric is found through any of its queues, and the server's through any id.
    const Series& series(Metric metric, const QueueId& queue) const;
    const std::deque<Marker>& markers() const { return m_markers; }

private:
    using Key = std::pair<Metric, QueueId>;
    static Key keyFor(Metric metric, const QueueId& queue);

    void markVacuums(const Sample& sample);

    Seconds m_longestSilence;
    Instant m_startedAt;
    Sample m_latest;
    std::vector<QueueId> m_knownQueues;
    std::map<Key, Series> m_series;
    std::deque<Marker> m_markers;
};

} // namespace qs
