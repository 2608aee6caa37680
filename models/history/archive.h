#pragma once

#include "models/history/history.h"
#include "models/history/historyfile.h"
#include "models/history/pointcodec.h"

#include <map>

namespace qs {

/// What the file holds of one queue's charts.
struct StoredHistory {
    QueueId queue;
    TimeRange range;
    std::map<Metric, Series> series;
    std::vector<Marker> markers;
};

/// Series on disk: every point for a day, one-minute lows and highs for 30 days. Every call may throw an Error.
class Archive
{
public:
    static constexpr Seconds detailSpan = 24h;
    static constexpr Seconds fullSpan = 30 * 24h;

    Archive(const QString& path, qint64 byteLimit) : m_path(path), m_file(path), m_byteLimit(byteLimit) {}

    HistoryFile& file() { return m_file; }
    /// Commits one poll. Only one process may record a source at a time.
    void record(const QString& source, const Additions& added);
    /// Any process may do this.
    void mark(const QString& source, const Marker& marker);
    /// The latest markers that belong to no table, oldest first.
    std::vector<Marker> marks(const QString& source);
    /// Whatever is recorded next for the source follows a gap.
    void interrupt(const QString& source) { m_recordings.erase(source); }
    /// With a step, at most one low and high for each.
    StoredHistory recall(const QString& source, const QueueId& queue, TimeRange range, Seconds step = 0s);
    std::vector<QueueId> queues(const QString& source);
    /// Of the eight days before `now`, for the queues that were recorded last.
    ArrivalProfiles arrivals(const QString& source, Instant now);

private:
    struct Recording {
        std::map<SeriesKey, SeriesId> ids;
        Instant chunkStart;
    };

    void sortPollsIntoChunks(const QString& source);
    void mergeIntoChunks(SeriesId id, int tier, const std::vector<Point>& points);
    std::vector<Point> readChunks(SeriesId id, int tier, TimeRange range);
    PointsBySeries readPolls(const QString& source);
    void prune(Instant now);

    QString m_path;
    HistoryFile m_file;
    qint64 m_byteLimit;
    std::map<QString, Recording> m_recordings;
};

} // namespace qs
