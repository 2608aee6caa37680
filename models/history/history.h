#pragma once

#include "models/figures/sample.h"
#include "models/figures/tablesql.h"
#include "models/history/activitylog.h"
#include "models/history/arrivallog.h"
#include "models/history/kindlog.h"
#include "models/history/markers.h"
#include "models/history/outcomelog.h"
#include "models/history/series.h"

#include <QSet>

#include <unordered_map>

namespace qs {

std::vector<Metric> allMetrics();
QString metricName(Metric metric);
bool isOfQueue(Metric metric);

using SeriesKey = std::pair<Metric, QueueId>;
/// A table's metric is found through any of its queues, and the server's through any id.
SeriesKey seriesKey(Metric metric, const QueueId& queue);

using TimesByKind = std::map<std::pair<QueueId, QString>, JobTimes>;

/// What one sample added to a history, gaps included.
struct Additions {
    Instant at;
    std::vector<std::pair<SeriesKey, Point>> points;
    std::vector<Marker> markers;
    TimesByKind times;
};

/// What one source looked like over time: its latest sample whole, and bounded series behind it.
class History
{
public:
    /// Polls further apart than this have a gap between them.
    explicit History(Seconds longestSilence = 30s) : m_longestSilence(longestSilence) {}

    /// Where the sample has a weaker reading than one that still holds, the better one stays.
    Additions add(Sample sample);

    bool isEmpty() const { return m_startedAt == Instant(); }
    Instant startedAt() const { return m_startedAt; }
    void describe(SqlByTable sql) { m_sql = std::move(sql); }
    TableSql sqlOf(const QString& table) const { return m_sql.value(table); }

    const Sample& latest() const { return m_latest; }
    /// The queues last seen, which outlast a lost connection.
    const std::vector<QueueId>& knownQueues() const { return m_knownQueues; }
    const Series& series(Metric metric, const QueueId& queue) const;
    const std::deque<Marker>& markers() const { return m_markers; }
    const ActivityLog& activity() const { return m_activity; }
    const KindLog& kinds() const { return m_kinds; }
    /// Of the whole database, each second.
    const Series& rollbacks() const { return m_rollbacks; }
    const OutcomeLog& outcomes() const { return m_outcomes; }
    const ArrivalLog& arrivals() const { return m_arrivals; }
    /// Takes in the earlier days that the history file has.
    void remember(const ArrivalProfiles& earlier) { m_arrivals.remember(earlier); }

    /// Whether a queue's times in the latest sample were not in the one before.
    bool hasNewTimes(const QueueId& queue) const { return m_newTimes.contains(queue); }

private:
    Seconds m_longestSilence;
    Instant m_startedAt;
    Sample m_latest;
    SqlByTable m_sql;
    std::vector<QueueId> m_knownQueues;
    struct Hash {
        size_t operator()(const SeriesKey& key) const { return qHash(key.second, static_cast<size_t>(key.first)); }
    };
    struct Line {
        Series series;
        Seconds inMemory{};
        /// The last one that had a reading for it.
        qint64 lastPoll = 0;
    };
    std::unordered_map<SeriesKey, Line, Hash> m_lines;
    qint64 m_polls = 0;
    std::deque<Marker> m_markers;
    ActivityLog m_activity;
    KindLog m_kinds;
    Series m_rollbacks;
    OutcomeLog m_outcomes;
    ArrivalLog m_arrivals;
    ChangeMarkers m_changes;
    QSet<QueueId> m_newTimes;
};

} // namespace qs
