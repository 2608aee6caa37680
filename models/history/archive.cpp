#include "models/history/archive.h"

#include "models/history/storedtimes.h"
#include "models/text/secrets.h"

#include <QFileInfo>
#include <QVariantList>

#include <map>

namespace qs {

namespace {

enum Tier { Detail, RollUps };

Seconds chunkLength(int tier)
{
    return tier == Detail ? Seconds(10min) : Seconds(6h);
}

Instant chunkStartOf(Instant at, int tier)
{
    return Instant(chunkLength(tier) * std::floor(at.time_since_epoch() / chunkLength(tier)));
}

QVariantList seriesColumns(const QString& source, const SeriesKey& key)
{
    return {source, key.second.table, key.second.name, key.second.system, static_cast<int>(key.first)};
}

} // namespace

void Archive::record(const QString& source, const Additions& added)
{
    // If this fails, the next poll starts afresh, which puts a gap in every line.
    auto entry = m_recordings.extract(source);
    Recording recording = entry ? std::move(entry.mapped()) : Recording();
    const Instant chunkStart = chunkStartOf(added.at, Detail);
    const bool startsChunk = std::exchange(recording.chunkStart, chunkStart) != chunkStart;
    if (startsChunk)
        prune(added.at);

    m_file.transaction(true, [&] {
        if (startsChunk)
            sortPollsIntoChunks(source);
        std::vector<std::pair<SeriesId, Point>> points;
        for (const auto& [key, point] : added.points) {
            const bool isNew = !recording.ids.contains(key);
            SeriesId& id = recording.ids[key];
            if (isNew || startsChunk)
                id =
                    m_file.run("put_series", seriesColumns(source, key) << epochSeconds(added.at)).at(0).at(0).toUInt();
            if (isNew)
                points.emplace_back(id, Point{point.at - 1ms});
            points.emplace_back(id, point);
            if (point.isGap())
                recording.ids.erase(key);
        }
        if (!points.empty())
            m_file.run("put_poll", {source, epochSeconds(added.at), packPoll(points)});
        for (const Marker& marker : added.markers)
            mark(source, marker);
        storeTimes(m_file, source, added.at, added.times);
    });
    m_recordings[source] = std::move(recording);
}

void Archive::mark(const QString& source, const Marker& marker)
{
    m_file.run("put_marker", {source, marker.alert.isEmpty() ? marker.table : "alert:" + marker.alert,
                              epochSeconds(marker.at), maskSecrets(marker.label)});
}

std::vector<Marker> Archive::marks(const QString& source)
{
    std::vector<Marker> found;
    for (const QVariantList& row : m_file.run("get_marks", {source}))
        found.insert(found.begin(),
                     {Instant(Seconds(row[0].toDouble())), {}, maskSecrets(row[1].toString()), row[2].toString()});
    return found;
}

PointsBySeries Archive::readPolls(const QString& source)
{
    PointsBySeries points;
    for (const QVariantList& row : m_file.run("get_polls", {source}))
        unpackPoll(row[0].toByteArray(), points);
    return points;
}

void Archive::sortPollsIntoChunks(const QString& source)
{
    for (const auto& [id, points] : readPolls(source)) {
        mergeIntoChunks(id, Detail, points);
        mergeIntoChunks(id, RollUps, points);
    }

    m_file.run("drop_polls", {source});
}

void Archive::mergeIntoChunks(SeriesId id, int tier, const std::vector<Point>& points)
{
    std::map<Instant, std::vector<Point>> chunks;
    for (const Point& point : points) {
        const Instant start = chunkStartOf(point.at, tier);
        if (!chunks.contains(start))
            chunks[start] = readChunks(id, tier, {start, start});
        appendThinned(chunks[start], point, tier == Detail ? 0s : Series::rollUpStep);
    }
    for (const auto& [start, chunk] : chunks)
        m_file.run("put_chunk", {id, tier, epochSeconds(start), packPoints(chunk)});
}

std::vector<Point> Archive::readChunks(SeriesId id, int tier, TimeRange range)
{
    std::vector<Point> points;
    for (const QVariantList& row :
         m_file.run("get_chunks", {id, tier, epochSeconds(chunkStartOf(range.from, tier)), epochSeconds(range.to)})) {
        const std::vector<Point> chunk = unpackPoints(row[0].toByteArray());
        points.insert(points.end(), chunk.begin(), chunk.end());
    }
    return points;
}

StoredHistory Archive::recall(const QString& source, const QueueId& queue, TimeRange range, Seconds step)
{
    StoredHistory found{queue, range};
    m_file.transaction(false, [&] {
        PointsBySeries polled = readPolls(source);
        for (const Metric metric : allMetrics()) {
            const auto rows = m_file.run("get_series", seriesColumns(source, seriesKey(metric, queue)));
            if (rows.empty())
                continue;
            const SeriesId id = rows[0][0].toUInt();
            const std::vector<Point> detail = readChunks(id, Detail, range);
            std::vector<Point> points = readChunks(id, RollUps, range);
            if (!detail.empty())
                std::erase_if(points,
                              [&](const Point& point) { return point.at >= chunkStartOf(detail.front().at, Detail); });
            points.insert(points.end(), detail.begin(), detail.end());
            std::copy_if(polled[id].begin(), polled[id].end(), std::back_inserter(points),
                         [&](const Point& point) { return point.at <= range.to; });
            found.series[metric] = Series::from(points, step);
        }
        for (const QVariantList& row :
             m_file.run("get_markers", {source, queue.table, epochSeconds(range.from), epochSeconds(range.to)}))
            found.markers.push_back({Instant(Seconds(row[0].toDouble())), queue.table, maskSecrets(row[1].toString())});
    });
    return found;
}

std::vector<QueueId> Archive::queues(const QString& source)
{
    std::vector<QueueId> ids;
    for (const QVariantList& row : m_file.run("get_queues", {source, source}))
        ids.push_back({row[0].toString(), row[1].toString(), row[2].toString()});
    return ids;
}

ArrivalProfiles Archive::arrivals(const QString& source, Instant now)
{
    ArrivalProfiles profiles;
    const TimeRange range{now - ArrivalProfile::span, now};
    m_file.transaction(false, [&] {
        for (const QVariantList& row : m_file.run("get_metric_series", {source, static_cast<int>(Metric::JobsIn)})) {
            profiles[{row[1].toString(), row[2].toString(), row[3].toString()}] =
                profileOf(readChunks(row[0].toUInt(), RollUps, range), range);
        }
    });
    return profiles;
}

void Archive::prune(Instant now)
{
    const auto dropEventsBefore = [&](double time) {
        for (const char* statement : {"drop_alerts", "drop_markers", "drop_old_polls", "drop_times"})
            m_file.run(statement, {time});
    };
    m_file.transaction(true, [&] {
        m_file.run("drop_chunks", {Detail, epochSeconds(chunkStartOf(now - detailSpan, Detail))});
        m_file.run("drop_chunks", {RollUps, epochSeconds(chunkStartOf(now - fullSpan, RollUps))});
        m_file.run("drop_series", {epochSeconds(now - fullSpan - 24h)});
        m_file.run("drop_minute_times", {epochSeconds(now - minuteTimesSpan - 1min)});
        dropEventsBefore(epochSeconds(now - fullSpan));

        // Past the limit the oldest detail goes first, then the oldest roll-ups with the alerts of their time.
        while (m_file.bytesInUse() > m_byteLimit) {
            if (const auto oldest = m_file.run("oldest_chunk"); !oldest.empty()) {
                m_file.run("drop_chunks", {oldest[0][0], oldest[0][1].toDouble() + 1});
                if (oldest[0][0].toInt() == RollUps)
                    dropEventsBefore(oldest[0][1].toDouble());
            } else if (const QVariant event = m_file.run("oldest_event").at(0).at(0); !event.isNull()) {
                dropEventsBefore(event.toDouble() + 600);
            } else {
                break;
            }
        }
    });
    if (QFileInfo(m_path).size() > m_byteLimit)
        m_file.shrink();
}

} // namespace qs
