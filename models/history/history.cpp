#include "models/history/history.h"

#include "models/sample/bounds.h"

#include <QSet>

#include <cmath>

namespace qs {

namespace {

/// Puts the earlier reading back where it is the better one, is not old, and agrees with the later.
template <Figure T>
void keepBetterReading(Reading<T>& later, const Reading<T>& earlier, const Freshness& freshness)
{
    if (!later.isKnown() || earlier.quality() >= later.quality() || freshness.isOld(earlier.readAt()))
        return;
    const double before = plainNumber(earlier.value());
    const double after = plainNumber(later.value());
    // An estimate follows the figure, so it waits only briefly for the next exact count.
    const bool holds = later.isLowerBound() ? after <= before + earlier.margin().value_or(0)
                                            : std::abs(after - before) <= later.margin().value_or(0) &&
                                                  later.readAt() - earlier.readAt() < 3s;
    if (holds || later.readAt() <= earlier.readAt())
        later = earlier;
}

void keepBetterReadings(Sample& sample, const Sample& previous)
{
    const Freshness freshness{sample.at, sample.at - previous.at};
    for (QueueStats& queue : sample.queues) {
        const QueueStats* before = previous.queue(queue.id);
        if (!before)
            continue;
        for (const auto count : {&QueueStats::ready, &QueueStats::scheduled, &QueueStats::running, &QueueStats::failed})
            keepBetterReading(queue.*count, before->*count, freshness);
        keepBetterReading(queue.oldestReady, before->oldestReady, freshness);
        keepBetterReading(queue.jobsIn, before->jobsIn, freshness);
        keepBetterReading(queue.jobsOut, before->jobsOut, freshness);
    }
}

qint64 vacuumsOf(const TableStats& table)
{
    qint64 total = 0;
    for (const PartitionStats& partition : table.partitions)
        total += partition.vacuumCount;
    return total;
}

} // namespace

QString metricName(Metric metric)
{
    static const QStringList names{"ready",
                                   "scheduled",
                                   "running",
                                   "failed",
                                   "oldest_ready_seconds",
                                   "in_per_second",
                                   "out_per_second",
                                   "dead_tuples",
                                   "live_tuples",
                                   "vacuum_threshold",
                                   "deepest_subtransactions",
                                   "subtrans_accesses_per_second",
                                   "xmin_horizon_age"};
    return names[static_cast<int>(metric)];
}

Additions History::add(Sample sample)
{
    Additions added{sample.at};
    sample.index();
    if (sample.at < m_latest.at) {
        for (auto& entry : m_series)
            entry.second.forgetAfter(sample.at - m_longestSilence);
        m_startedAt = std::min(m_startedAt, sample.at);
    }
    const bool broken = sample.epoch != m_latest.epoch || sample.at - m_latest.at > m_longestSilence;
    if (isEmpty())
        m_startedAt = sample.at;
    if (!broken)
        added.markers = vacuumsSinceLatest(sample);
    if (!broken && sample.at >= m_latest.at)
        keepBetterReadings(sample, m_latest);
    m_markers.insert(m_markers.end(), added.markers.begin(), added.markers.end());

    QSet<const Series*> continued;
    const auto record = [&](Metric metric, const QueueId& id, const auto& reading) {
        if (!reading.isKnown())
            return;
        const SeriesKey key = seriesKey(metric, id);
        Series& series = m_series[key];
        if (broken && series.addGap())
            added.points.emplace_back(key, series.last());
        if (series.add(reading.readAt(), plainNumber(reading.value()), reading.quality()))
            added.points.emplace_back(key, series.last());
        continued << &series;
    };
    for (const QueueStats& queue : sample.queues) {
        record(Metric::Ready, queue.id, queue.ready);
        record(Metric::Scheduled, queue.id, queue.scheduled);
        record(Metric::Running, queue.id, queue.running);
        record(Metric::Failed, queue.id, queue.failed);
        record(Metric::OldestReady, queue.id, queue.oldestReady);
        record(Metric::JobsIn, queue.id, queue.jobsIn);
        record(Metric::JobsOut, queue.id, queue.jobsOut);
    }
    for (const TableStats& table : sample.tables) {
        record(Metric::DeadTuples, {.table = table.name}, table.deadTuples);
        record(Metric::LiveTuples, {.table = table.name}, table.liveTuples);
        record(Metric::VacuumThreshold, {.table = table.name}, table.vacuumThreshold);
    }
    record(Metric::Subtransactions, {}, sample.health().subtransactions.deepest);
    record(Metric::SubtransTraffic, {}, sample.health().subtransactions.slruAccesses);
    if (sample.health().horizon.isKnown())
        record(Metric::HorizonAge, {},
               Count(sample.health().horizon->xidAge(), sample.health().horizon.quality(),
                     sample.health().horizon.readAt()));

    for (auto& [key, series] : m_series) {
        if (!continued.contains(&series) && series.addGap())
            added.points.emplace_back(key, series.last());
        series.forgetBefore(sample.at);
    }
    std::erase_if(m_series, [](const auto& entry) { return entry.second.isEmpty(); });
    while (!m_markers.empty() && sample.at - m_markers.front().at > Series::fullSpan)
        m_markers.pop_front();

    m_arrivals.add(sample, broken || sample.at < m_latest.at ? 0s : sample.at - m_latest.at);
    if (sample.discovered) {
        m_knownQueues.clear();
        for (const QueueStats& queue : sample.queues)
            m_knownQueues.push_back(queue.id);
    }
    m_latest = std::move(sample);
    return added;
}

const Series& History::series(Metric metric, const QueueId& queue) const
{
    static const Series none;
    const auto found = m_series.find(seriesKey(metric, queue));
    return found == m_series.end() ? none : found->second;
}

SeriesKey seriesKey(Metric metric, const QueueId& queue)
{
    if (metric >= Metric::Subtransactions)
        return {metric, {}};
    return {metric, metric >= Metric::DeadTuples ? QueueId{.table = queue.table} : queue};
}

std::vector<Marker> History::vacuumsSinceLatest(const Sample& sample) const
{
    std::vector<Marker> markers;
    for (const TableStats& table : sample.tables) {
        const TableStats* before = m_latest.table(table.name);
        if (before && before->deadTuples.isKnown() && vacuumsOf(table) > vacuumsOf(*before))
            markers.push_back({sample.at, table.name, "vacuum"});
    }
    return markers;
}

} // namespace qs
