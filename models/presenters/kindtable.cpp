#include "models/presenters/kindtable.h"

#include "models/history/storedtimes.h"

#include <cmath>
#include <limits>

namespace qs {

namespace {

constexpr double fewestCompared = 20;

/// How many times the 95th percentile has grown; 1 where the change is too small to notice or rests on few jobs.
double growthOf(const Histogram& now, const Histogram& then, Seconds noticeable)
{
    if (now.jobs() < fewestCompared || then.jobs() < fewestCompared)
        return 1;
    const Seconds after = now.percentile(0.95).value_or(0s);
    const Seconds before = std::max(then.percentile(0.95).value_or(0s), Histogram::shortest);
    return after - before >= noticeable && after >= before * 1.5 ? after / before : 1;
}

Cell changeOf(const JobTimes& now, const JobTimes& then)
{
    QStringList changes;
    const bool canCompare = now.ended >= fewestCompared && then.ended >= fewestCompared;
    if (canCompare && now.failed >= 5 && now.failed / now.ended >= then.failed / then.ended * 2 + 0.01)
        changes << "fails more";
    const auto times = [](double growth) { return QString::number(growth, 'f', growth < 10 ? 1 : 0); };
    if (const double growth = growthOf(now.run, then.run, 10ms); growth > 1)
        changes << say("runs %1× as long", times(growth));
    if (const double growth = growthOf(now.wait, then.wait, 1s); growth > 1)
        changes << say("waits %1× as long", times(growth));
    if (!changes.isEmpty())
        return {Health::Warning, changes.join(", ")};
    if (canCompare || std::min(now.wait.jobs(), then.wait.jobs()) >= fewestCompared)
        return {Health::Healthy, "no worse"};
    return then.ended + then.wait.jobs() > 0 ? "too few to compare" : "none on record";
}

Cell failedShares(const JobTimes& now, const JobTimes& then)
{
    const auto shareOf = [](const JobTimes& times) {
        return times.ended > 0 ? formatShare(times.failed / times.ended) : "–";
    };
    return {say("%1, %2", shareOf(now), shareOf(then)), now.failed / std::max(now.ended, 1.0)};
}

Cell beforeAndAfter(const std::optional<double>& before, const std::optional<double>& after, QString (*format)(double))
{
    const auto text = [&](const std::optional<double>& value) { return value ? format(*value) : "–"; };
    return {say("%1 → %2", text(before), text(after)), before > 0 && after ? *after / before.value_or(1) : 0};
}

Cell percentileChange(const Histogram& before, const Histogram& after, double share)
{
    const auto secondsOf = [&](const Histogram& histogram) {
        const auto time = histogram.percentile(share);
        return time ? std::optional(time->count()) : std::nullopt;
    };
    return beforeAndAfter(secondsOf(before), secondsOf(after),
                          [](double time) { return formatDuration(Seconds(time)); });
}

std::optional<double> failedShareOf(const JobTimes& times)
{
    return times.ended > 0 ? std::optional(times.failed / times.ended) : std::nullopt;
}

/// Where runs are not recorded, their starts stand for them.
double volumeOf(const JobTimes& times)
{
    return times.ended > 0 ? times.ended : times.wait.jobs();
}

std::optional<double> jobsPerMinute(const JobTimes& times, Seconds watched)
{
    return watched >= 10s ? std::optional(volumeOf(times) / (watched / 1min)) : std::nullopt;
}

Cell changeAcrossMarker(const JobTimes& before, const JobTimes& after, Seconds watchedBefore, Seconds watchedAfter)
{
    const double expected = jobsPerMinute(before, watchedBefore).value_or(0) * (watchedAfter / 1min);
    if (volumeOf(after) == 0 && expected >= fewestCompared)
        return {Health::Warning, "none since"};
    if (volumeOf(before) == 0)
        return watchedBefore >= 10s ? Cell(Health::Info, "none before") : Cell("not watched before");
    if (Cell change = changeOf(after, before); change.health != Health::Healthy)
        return change;
    // The same test the other way round shows a fix.
    return {Health::Healthy, changeOf(before, after).health == Health::Warning ? "better" : "no worse"};
}

} // namespace

Table kindTable(const Sample& sample, const TimesByKind& earlier)
{
    Table table{{"Change", "Kind", "Queue", "Ended", "Run p50", "p95", "p99", "p95 then", "Wait p50", "p95", "p99",
                 "p95 then", "Failed now, then"},
                {},
                "No job was seen to start or end in the last 5 min"};
    bool hasTimes = false;
    for (const QueueStats& queue : sample.queues) {
        hasTimes = hasTimes || queue.times.isKnown();
        const QueueTimes times = queue.times.valueOr({});
        for (const auto& [kind, now] : times.byKind.asKeyValueRange()) {
            const auto stored = earlier.find({queue.id, kind});
            const JobTimes then = stored == earlier.end() ? JobTimes() : stored->second;
            Row row{queue.id.table + '\n' + queue.id.name + '\n' + kind,
                    {changeOf(now, then), kind, sample.labelOf(queue.id),
                     Count(qRound64(now.ended), queue.times.quality())}};
            for (const auto histogram : {&JobTimes::run, &JobTimes::wait}) {
                for (const auto& entry : reportedPercentiles)
                    row.cells.emplace_back((now.*histogram).percentile(entry.second));
                row.cells.emplace_back((then.*histogram).percentile(0.95));
            }
            row.cells.push_back(failedShares(now, then));
            for (Cell& cell : row.cells)
                cell.isStale = sample.at - queue.times.readAt() > QueueTimes::shelfLife;
            table.rows.push_back(std::move(row));
        }
    }
    if (!hasTimes && !sample.queues.empty())
        table.whenEmpty = say("Wait and run times are not known: %1.", sample.queues.front().times.reason());
    std::ranges::stable_sort(table.rows, std::greater(), [](const Row& row) { return row.cells.front().health; });
    return table;
}

MarkerSides::MarkerSides(Instant marker, Seconds span, Instant now)
    : step(now - (marker - span - 2min) < minuteTimesSpan ? Seconds(1min) : Seconds(1h))
{
    const Instant stepStart(step * std::floor(marker.time_since_epoch() / step));
    const Seconds length = step * std::ceil(span / step);
    before = {stepStart - length, stepStart};
    after = {stepStart + step, std::clamp(now, stepStart + step, stepStart + step + length)};
}

Seconds watchedTime(const Series& series, TimeRange range)
{
    // Older readings are stored by the minute, and a gap ends each watch.
    constexpr Seconds longestStep = 3min;
    const std::vector<Point> points = series.over(range, std::numeric_limits<int>::max());
    Seconds watched{};
    for (size_t i = 1; i < points.size(); ++i) {
        const Point& earlier = points[i - 1];
        if (!earlier.isGap() && !points[i].isGap() && points[i].at - earlier.at <= longestStep)
            watched += std::max<Seconds>(std::min(points[i].at, range.to) - std::max(earlier.at, range.from), 0s);
    }
    return watched;
}

Table markerTable(const Sample& sample, const SideTimes& before, const SideTimes& after)
{
    Table table{{"Change", "Kind", "Queue", "Run p50", "Run p95", "Wait p50", "Wait p95", "Failed", "Jobs a minute"},
                {},
                "No job is on record on either side of that marker"};
    std::map<std::pair<QueueId, QString>, std::pair<JobTimes, JobTimes>> kinds;
    for (const auto& [key, times] : before.times)
        kinds[key].first = times;
    for (const auto& [key, times] : after.times)
        kinds[key].second = times;
    for (const auto& [key, sides] : kinds) {
        const auto& [queue, kind] = key;
        const auto& [earlier, later] = sides;
        Row row{queue.table + '\n' + queue.name + '\n' + kind,
                {changeAcrossMarker(earlier, later, before.watched, after.watched), kind, sample.labelOf(queue)}};
        for (const auto histogram : {&JobTimes::run, &JobTimes::wait}) {
            for (const double share : {0.5, 0.95})
                row.cells.push_back(percentileChange(earlier.*histogram, later.*histogram, share));
        }
        row.cells.push_back(beforeAndAfter(failedShareOf(earlier), failedShareOf(later), formatShare));
        row.cells.back().number = failedShareOf(later).value_or(0) - failedShareOf(earlier).value_or(0);
        row.cells.push_back(
            beforeAndAfter(jobsPerMinute(earlier, before.watched), jobsPerMinute(later, after.watched), formatNumber));
        table.rows.push_back(std::move(row));
    }
    std::stable_partition(table.rows.begin(), table.rows.end(),
                          [](const Row& row) { return row.cells[0].health == Health::Warning; });
    return table;
}

} // namespace qs
