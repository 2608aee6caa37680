#include "models/rules/backlog.h"

#include "models/db/sqltext.h"
#include "models/rules/trend.h"

namespace qs {

namespace {

/// For tables that forget finished jobs: when the charts last showed one being taken.
std::optional<Instant> lastSignOfTaking(const History& history, const QueueStats& queue, Instant since)
{
    std::optional<Instant> last;
    const auto scan = [&](Metric metric, auto showsTaking) {
        const auto points = history.series(metric, queue.id).recent(since);
        for (size_t i = 1; i < points.size(); ++i) {
            if (showsTaking(points[i - 1], points[i]))
                last = std::max(points[i].at, last.value_or(points[i].at));
        }
    };
    scan(Metric::Ready, [](const Point& a, const Point& b) { return b.quality == Quality::Exact && b.high < a.high; });
    scan(Metric::Running,
         [](const Point& a, const Point& b) { return b.quality == Quality::Exact && b.high > a.high; });
    scan(Metric::OldestReady,
         [](const Point& a, const Point& b) { return b.high - a.high < (b.at - a.at).count() * 0.7 - 0.1; });
    if (!queue.ratesAreTableWide)
        scan(Metric::JobsOut, [](const Point&, const Point& b) { return b.high > 0; });
    return last;
}

} // namespace

Uptake uptakeOf(const History& history, const QueueStats& queue, Seconds limit, const Patience& patience)
{
    if (!queue.ready.isKnown())
        return {};
    const Instant now = history.latest().at;
    if (queue.ready.value() == 0 || queue.oldestReady.valueOr(limit) < limit)
        return {Uptake::Taking};
    if (queue.activity.isKnown() && queue.oldestReady.isKnown() && now - queue.activity.readAt() < limit) {
        const Seconds idle =
            std::min(queue.oldestReady.value(), queue.activity->sinceLastStart.value_or(Seconds::max()));
        return {idle >= limit ? Uptake::Stalled : Uptake::Taking, Age::exact(idle)};
    }

    const auto watched = history.series(Metric::Ready, queue.id).recent(now - Series::detailSpan);
    if (watched.size() < 2)
        return {};
    const auto lastTaken = lastSignOfTaking(history, queue, now - Series::detailSpan);
    const Seconds idle = watched.back().at - lastTaken.value_or(watched.front().at);
    if (lastTaken && idle < limit)
        return {Uptake::Taking};
    // Other queues' workers hide this one's in the table's counters, and an estimate hides them in the depth.
    const bool hidden = queue.ratesAreTableWide && !queue.ready.isExact() && queue.jobsOut.valueOr(1) > 0;
    // With no dates to go by, the whole limit has to be watched.
    if (hidden || idle < (queue.oldestReady.isKnown() ? patience.fit(5500ms) : limit))
        return {};
    return {Uptake::Stalled, Age::atLeast(idle)};
}

Seconds stallLimit(const Patience& patience, Seconds usual)
{
    return std::clamp<Seconds>(patience.watch.value_or(usual) * (patience.watch ? 0.6 : 1),
                               std::min<Seconds>(usual, 6s), usual);
}

void addOutlook(Finding& finding, const History& history, const QueueStats& queue)
{
    const auto forecast = forecastOf(history, queue);
    finding.cause = forecast ? forecast->sentence : "It is too early to say when it will drain.";
    finding.nextStep = "Deal with the alert that causes it. If there is none, see the Workers and Jobs pages.";
    finding.sql = evidenceSql("queue", history.latest(), finding.subject);
    if (forecast && forecast->drainsIn)
        finding.evidence.emplace_back("drains_in", *forecast->drainsIn);
    else if (forecast)
        finding.evidence.emplace_back("extra_jobs_per_second_needed", forecast->growthPerSecond);
}

std::optional<Forecast> forecastOf(const History& history, const QueueStats& queue)
{
    const Instant now = history.latest().at;
    const bool ownRates = queue.jobsIn.isKnown() && queue.jobsOut.isKnown() && !queue.ratesAreTableWide;
    const auto trend =
        trendOf(history.series(Metric::Ready, queue.id), now, std::min<Seconds>(now - history.startedAt(), 30s));
    if (!queue.ready.isKnown() || (!trend && !ownRates))
        return std::nullopt;

    Forecast forecast{trend ? trend->perSecond : queue.jobsIn.value() - queue.jobsOut.value()};
    const auto ready = static_cast<double>(queue.ready.value());
    if (forecast.growthPerSecond < -0.001) {
        forecast.drainsIn = Seconds(ready / -forecast.growthPerSecond);
        forecast.sentence = say("At this rate it drains in about %1.", formatDuration(*forecast.drainsIn));
        return forecast;
    }
    const double growth = forecast.growthPerSecond = std::max(forecast.growthPerSecond, 0.0);
    const QString toClear = formatNumber(std::max(0.1, growth + ready / 600));
    forecast.sentence =
        growth < 0.05
            ? say("It will not drain: clearing it in 10 min takes %1 more jobs/s.", toClear)
            : say("It will not drain: it takes %1 more jobs/s to hold level, and %2 more to clear it in 10 min.",
                  formatNumber(growth), toClear);
    return forecast;
}

std::vector<QueueId> slowQueues(const Sample& sample, const QString& table)
{
    std::vector<QueueId> slow;
    for (const QueueStats& queue : sample.queues) {
        if ((table.isEmpty() || queue.id.table == table) && queue.fetch.isKnown() && queue.fetch->isSlow())
            slow.push_back(queue.id);
    }
    return slow;
}

std::vector<QueueId> queuesSlowedByDebris(const Sample& sample, const TableStats& table)
{
    std::vector<QueueId> slow = slowQueues(sample, table.name);
    // A fetch that sorts reads every ready row anyway; only what it reads beyond them is debris.
    std::erase_if(slow, [&](const QueueId& id) {
        const QueueStats& queue = *sample.queue(id);
        return queue.fetch->sorts && table.deadTuples.valueOr(0) < queue.ready.valueOr(0);
    });
    return slow;
}

QString evidenceSql(const QString& name, const Sample& sample, const Subject& subject)
{
    if (!sample.serverHealth)
        return {};
    const TableStats* table = sample.table(subject.table);
    SqlPieces pieces = table ? table->sql.pieces : SqlPieces();
    pieces["table_name"] = quoteLiteral(subject.table);
    pieces["in_queue"] = !subject.queue ? "true"
                                        : queueCondition(pieces["queue"], subject.name,
                                                         quoteIdentifier(subject.name) == pieces["alias"]);
    return sqlFile("evidence/" + name, pieces);
}

} // namespace qs
