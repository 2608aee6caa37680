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

template <typename Take>
void forEachFigure(Take take)
{
    std::ranges::for_each(queueFigures, take);
    std::ranges::for_each(tableFigures, take);
    std::ranges::for_each(serverFigures, take);
}

} // namespace

std::vector<Metric> allMetrics()
{
    std::vector<Metric> all;
    forEachFigure([&](const auto& row) { all.push_back(row.number); });
    std::ranges::sort(all);
    return all;
}

QString metricName(Metric metric)
{
    QString name;
    forEachFigure([&](const auto& row) { name = row.number == metric ? row.id : name; });
    return name;
}

bool isOfQueue(Metric metric)
{
    return std::ranges::count(queueFigures, metric, &FigureRow<QueueStats>::number) > 0;
}

Additions History::add(Sample sample)
{
    Additions added{sample.at};
    sample.index();
    if (sample.at < m_latest.at) {
        for (auto& entry : m_lines)
            entry.second.series.forgetAfter(sample.at - m_longestSilence);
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
    ++m_polls;
    const auto record = [&](const auto& rows, const auto& subject, const QueueId& id) {
        for (const auto& row : rows) {
            row.read(subject, [&](const auto& reading) {
                const SeriesKey key{row.number, id};
                if (!reading.isKnown() || (row.isSparse && plainNumber(reading.value()) == 0 && !m_lines.contains(key)))
                    return;
                Line& line = m_lines[key];
                line.inMemory = row.inMemory;
                line.lastPoll = m_polls;
                if (broken && line.series.addGap())
                    added.points.emplace_back(key, line.series.last());
                if (line.series.add(reading.readAt(), plainNumber(reading.value()), reading.quality()))
                    added.points.emplace_back(key, line.series.last());
            });
        }
    };
    for (const QueueStats& queue : sample.queues) {
        record(queueFigures, queue, queue.id);
        if (!queue.times.isKnown())
            continue;
        const QueueStats* before = m_latest.queue(queue.id);
        if (before && before->times.readAt() == queue.times.readAt())
            continue;
        m_newTimes << queue.id;
        for (const auto& [kind, times] : queue.times->added.asKeyValueRange()) {
            added.times[{queue.id, kind}] = times;
            m_outcomes.add(queue.id, kind, times, queue.times->isScaledUp, sample.at);
        }
    }
    for (const TableStats& table : sample.tables)
        record(tableFigures, table, {.table = table.name});
    record(serverFigures, sample.health(), {});

    for (auto& [key, line] : m_lines) {
        if (line.lastPoll != m_polls && line.series.addGap())
            added.points.emplace_back(key, line.series.last());
        line.series.forgetBefore(sample.at, line.inMemory);
    }
    std::erase_if(m_lines, [&](const auto& entry) {
        // Queues that are named after a request or a tenant come and go without end. The history file has them.
        const Series& series = entry.second.series;
        return series.isEmpty() ||
               (sample.at - series.last().at > 10min && series.last().at - series.first().at < 2h &&
                sample.discovered && isOfQueue(entry.first.first) && !sample.queue(entry.first.second));
    });
    while (!m_markers.empty() && sample.at - m_markers.front().at > Series::fullSpan)
        m_markers.pop_front();

    m_kinds.add(sample);
    m_activity.add(sample.at, sample.activity.valueOr({}));
    if (const Rate rollbacks = sample.surroundings.valueOr({}).rollbacks; rollbacks.isKnown())
        m_rollbacks.add(rollbacks.readAt(), rollbacks.value(), rollbacks.quality());
    m_rollbacks.forgetBefore(sample.at, 1h);
    // Queues that come and go would pile up for a day.
    m_outcomes.forgetBefore(sample.at - (m_outcomes.queues() > 2 * std::ssize(sample.queues) + 100 ? 10min : 24h));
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
    const auto found = m_lines.find(seriesKey(metric, queue));
    return found == m_lines.end() ? none : found->second.series;
}

SeriesKey seriesKey(Metric metric, const QueueId& queue)
{
    if (isOfQueue(metric))
        return {metric, queue};
    return {metric, std::ranges::count(tableFigures, metric, &FigureRow<TableStats>::number) > 0
                        ? QueueId{.table = queue.table}
                        : QueueId()};
}

} // namespace qs
