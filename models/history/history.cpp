#include "models/history/history.h"

#include "models/figures/bounds.h"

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

/// Where the jobs' own times do not give it, the rise of the failed jobs does, less those that were removed.
void deriveFailureRate(QueueStats& queue, const QueueStats& before)
{
    if (queue.failures.quality() != Quality::NotApplicable || !queue.failed.isExact() || !before.failed.isExact())
        return;
    const Seconds span = queue.failed.readAt() - before.failed.readAt();
    const auto rise = static_cast<double>(std::max<qint64>(queue.failed.value() - before.failed.value(), 0));
    queue.failures = span > 0s ? Rate(rise / span.count(), Quality::Estimate, queue.failed.readAt()) : before.failures;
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
        deriveFailureRate(queue, *before);
        keepBetterReading(queue.oldestReady, before->oldestReady, freshness);
        keepBetterReading(queue.jobsIn, before->jobsIn, freshness);
        keepBetterReading(queue.jobsOut, before->jobsOut, freshness);
    }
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
                                   "xmin_horizon_age",
                                   "wait_p50_seconds",
                                   "wait_p95_seconds",
                                   "wait_p99_seconds",
                                   "run_p50_seconds",
                                   "run_p95_seconds",
                                   "run_p99_seconds",
                                   "failures_per_second",
                                   "retries_per_second"};
    return names[static_cast<int>(metric)];
}

std::vector<std::pair<Metric, Age>> percentilesOf(const QueueStats& queue)
{
    std::vector<std::pair<Metric, Age>> all;
    auto metric = static_cast<int>(Metric::WaitP50);
    for (const auto histogram : {&JobTimes::wait, &JobTimes::run}) {
        for (const auto& entry : reportedPercentiles)
            all.emplace_back(static_cast<Metric>(metric++), queue.percentile(histogram, entry.second));
    }
    return all;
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
    added.markers = m_changes.find(sample, broken ? nullptr : &m_latest);
    if (!broken && sample.at >= m_latest.at)
        keepBetterReadings(sample, m_latest);
    m_markers.insert(m_markers.end(), added.markers.begin(), added.markers.end());

    m_newTimes.clear();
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
        record(Metric::Failures, queue.id, queue.failures);
        record(Metric::Retries, queue.id, queue.retries);
        if (!queue.times.isKnown())
            continue;
        for (const auto& [metric, reading] : percentilesOf(queue))
            record(metric, queue.id, reading);
        const QueueStats* before = m_latest.queue(queue.id);
        if (before && before->times.readAt() == queue.times.readAt())
            continue;
        m_newTimes << queue.id;
        for (const auto& [kind, times] : queue.times->added.asKeyValueRange())
            added.times[{queue.id, kind}] = times;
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
        // The history file has the rest of the many timing lines, which would double the memory.
        series.forgetBefore(sample.at, key.first >= Metric::WaitP50 ? 2h : Series::fullSpan);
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
    if (isOfQueue(metric))
        return {metric, queue};
    return {metric, metric >= Metric::Subtransactions ? QueueId() : QueueId{.table = queue.table}};
}

} // namespace qs
