#include "models/explain/scope.h"

namespace qs {

static constexpr Seconds recentStretch = 10s;

static std::vector<Point> figuresOver(const Series& series, TimeRange range)
{
    std::vector<Point> points = series.over(range, 2000);
    std::erase_if(points, [&](const Point& point) {
        return point.isGap() || point.quality == Quality::AtLeast || point.at > range.to || point.at < range.from - 30s;
    });
    // One from before the range speaks for it only if there is no other.
    if (points.size() > 1 && points.front().at < range.from)
        points.erase(points.begin());
    return points;
}

std::optional<double> meanOver(const Series& series, TimeRange range)
{
    const std::vector<Point> points = figuresOver(series, range);
    double sum = 0;
    for (const Point& point : points)
        sum += (point.low + point.high) / 2;
    return points.empty() ? std::nullopt : std::optional(sum / static_cast<double>(points.size()));
}

std::optional<Instant> onsetOf(const History& history, Metric metric, const QueueId& queue, double slack)
{
    const Instant now = history.latest().at;
    const std::vector<Point> points = figuresOver(history.series(metric, queue), {now - 55min, now});
    if (points.empty())
        return std::nullopt;
    const double lowest = std::ranges::min(points, {}, &Point::low).low;
    const auto calm =
        std::find_if(points.rbegin(), points.rend(), [&](const Point& point) { return point.low <= lowest + slack; });
    // A line may begin only once its figure is above zero.
    const bool beginsLate = points.front().at - history.startedAt() > recentStretch && metric == Metric::Retrying;
    if (beginsLate && points.front().low <= lowest)
        return points.front().at;
    if (lowest > points.back().high / 2 || calm->at - history.startedAt() < recentStretch)
        return std::nullopt;
    return calm->at - (metric == Metric::OldestReady ? Seconds(calm->low) : 0s);
}

Scope::Scope(const History& seen, const QueueId& hurt, std::optional<Instant> began)
    : history(seen), id(hurt), onset(began)
{
    for (const QueueStats& queue : sample().queues) {
        if (queue.id.table == id.table)
            ofTable.push_back(&queue);
    }
    const QueueStats* own = sample().queue(id);
    // Where finished jobs are deleted, a queue's own rates miss those that came and went between two polls.
    const TableStats* table = sample().table(id.table);
    hasOwnRates = own && (own->activity.isKnown() || !table || !table->inserts.isKnown());
    queues = hasOwnRates ? std::vector{own} : ofTable;
    const Instant at = sample().at;
    now = {std::max(at - recentStretch, onset.value_or(Instant())), at};
    lately = history.activity().over(now);
    if (!onset)
        return;
    // Slots fill up for a while before any job has to wait.
    before = {*onset - 5min, *onset - std::min<Seconds>(8s, (*onset - history.startedAt()) / 3)};
    usual = history.activity().over(before);
}

std::optional<double> Scope::mean(Metric metric, TimeRange range, std::span<const QueueStats* const> among) const
{
    std::optional<double> sum;
    for (const QueueStats* queue : among) {
        if (const auto own = meanOver(history.series(metric, queue->id), range))
            sum = sum.value_or(0) + *own;
    }
    return sum;
}

std::optional<double> Scope::slope(Metric metric) const
{
    std::optional<double> sum;
    for (const QueueStats* queue : queues) {
        const std::vector<Point> points = figuresOver(history.series(metric, queue->id), now);
        if (points.size() > 1)
            sum = sum.value_or(0) +
                  (points.back().high - points.front().high) / (points.back().at - points.front().at).count();
    }
    return sum;
}

} // namespace qs
