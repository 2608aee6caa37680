#include "models/presenters/chartdata.h"

#include "models/presenters/csv.h"

namespace qs {

const Series* ChartData::pastSeries(Metric metric) const
{
    return past && past->series.contains(metric) ? &past->series.at(metric) : nullptr;
}

Instant ChartData::seam() const
{
    const SourceView& monitor = *selection.monitor;
    if (!past)
        return {};
    if (monitor.history().isEmpty())
        return Instant::max();
    const Instant started = monitor.history().startedAt();
    const Instant now = monitor.latest().at;
    if (monitor.hasLostPolls())
        return std::max(started, now - Series::fullSpan);
    return std::max(started, std::min(past->range.to - 1min, now - Series::detailSpan));
}

Instant ChartData::seamOf(Metric metric) const
{
    // The first poll's readings are older than the poll, and a costly one may be the only one for a while.
    const History& history = selection.monitor->history();
    const Series& series = history.series(metric, queue());
    const Instant cut = seam();
    return cut == history.startedAt() && !series.isEmpty() ? std::min(cut, series.first().at) : cut;
}

std::vector<Point> ChartData::over(Metric metric, TimeRange range, int buckets) const
{
    std::vector<Point> points = selection.monitor->history().series(metric, queue()).over(range, buckets);
    const Series* earlier = pastSeries(metric);
    const Instant cut = seamOf(metric);
    if (!earlier || range.from >= cut)
        return points;
    // A bucket that straddles the seam is kept from both sides, so that no peak is lost.
    const Seconds step = range.length() / std::max(buckets, 1);
    std::erase_if(points, [&](const Point& point) { return point.at + step < cut; });
    std::vector<Point> before = earlier->over(range, buckets);
    const Instant first = points.empty() ? cut : points.front().at;
    std::erase_if(before, [&](const Point& point) { return point.at >= cut; });
    for (Point& point : before)
        point.at = std::min(point.at, first);
    points.insert(points.begin(), before.begin(), before.end());
    return points;
}

Point ChartData::at(Metric metric, Instant time) const
{
    const Series* earlier = pastSeries(metric);
    return (earlier && time < seamOf(metric) ? *earlier : selection.monitor->history().series(metric, queue()))
        .at(time);
}

std::vector<Marker> ChartData::markers() const
{
    const Instant cut = seam();
    std::vector<Marker> found;
    if (past)
        std::copy_if(past->markers.begin(), past->markers.end(), std::back_inserter(found),
                     [&](const Marker& marker) { return marker.at < cut; });
    const auto& recent = selection.monitor->history().markers();
    std::copy_if(
        recent.begin(), recent.end(), std::back_inserter(found),
        [&, table = queue().table](const Marker& marker) { return marker.at >= cut && marker.table == table; });
    return found;
}

std::vector<Marker> ChartData::marksWithin(TimeRange range) const
{
    std::vector<Marker> found;
    std::ranges::copy_if(selection.monitor->marks(), std::back_inserter(found), [&](const Marker& marker) {
        if (marker.at < range.from || marker.at > range.to)
            return false;
        const Alert* noted = marker.alert.isEmpty() ? nullptr : selection.monitor->alert(marker.alert);
        return noted ? noted->finding.subject.reaches(queue()) : marker.alert.isEmpty();
    });
    return found;
}

std::vector<Marker> ChartData::actionsWithin(TimeRange range) const
{
    std::vector<Marker> found;
    if (const auto& journal = selection.monitor->journal(); journal.isKnown()) {
        for (const JournalEntry& entry : journal.value()) {
            if (entry.at >= range.from && entry.at <= range.to && entry.reaches(queue()))
                found.push_back({entry.at, {}, (entry.undo ? "undo " : "") + ActionId::parse(entry.action).kind});
        }
    }
    return found;
}

QString ChartData::toCsv(TimeRange range) const
{
    const QString names =
        QStringList{csvField(selection.monitor->source().name), csvField(queue().table), csvField(queue().name)}.join(
            ',');
    const auto number = [](const Point& point, float value) {
        return point.isGap() ? QString() : QString::number(value, 'g', 8);
    };
    QString csv = "time,source,table,queue,figure,low,high,quality\r\n";
    for (const Metric metric : allMetrics()) {
        for (const Point& point : over(metric, range, std::numeric_limits<int>::max())) {
            if (point.at >= range.from && point.at <= range.to)
                csv += say("%1,%2,%3,%4,%5,%6\r\n", formatIso(point.at), names, metricName(metric),
                           number(point, point.low), number(point, point.high), qualityName(point.quality));
        }
    }
    return csv;
}

std::vector<Point> heldUntilKnown(std::vector<Point> points, Seconds step)
{
    for (size_t i = 0; i + 1 < points.size(); ++i) {
        if (points[i].low < points[i].high)
            points[i].at = std::min(points[i + 1].at, points[i].at + std::max(step, Series::rollUpStep));
    }
    return points;
}

} // namespace qs
