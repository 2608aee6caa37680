#include "models/rules/backlog.h"
#include "models/rules/forecast.h"
#include "models/rules/trend.h"

namespace qs {

/// With a measured cause, a tenth of the depth and a few seconds are enough.
static std::optional<Trend> earlyTrendOf(const RuleInput& input, const QueueStats& queue, const Subject& subject)
{
    constexpr Seconds window = 8s;
    const double least = input.limits(subject).warning / 10;
    if (!input.bounds(queue.oldestReady).provesAtLeast(5s) || !input.bounds(queue.ready).provesAtLeast(qRound64(least)))
        return std::nullopt;
    const auto trend =
        trendOf(input.history.series(Metric::Ready, queue.id), input.freshness(), window, queue.ready.margin());
    if (!trend || !trend->exceedsError || !(input.isOpen(subject) ? trend->perSecond > 0 : trend->risesSteadily))
        return std::nullopt;
    const Explanation measured = input.explainer->ofBacklog(queue);
    // A batch takes a while to be enqueued, and a worker that polls seldom lets jobs wait as a matter of course.
    if (measured.blames == Explanation::Arrivals && measured.onset && input.sample().at - *measured.onset < 15s)
        return std::nullopt;
    Seconds usualWait = measured.onset ? 0s : 10s;
    if (const auto onset = measured.onset; onset && !input.isOpen(subject)) {
        for (const Point& point : input.history.series(Metric::OldestReady, queue.id).recent(*onset - 15min))
            usualWait = point.isGap() || point.at > *onset ? usualWait : std::max(usualWait, Seconds(point.high));
    }
    return !measured.lead.isEmpty() && input.bounds(queue.oldestReady).provesAtLeast(usualWait * 1.5) ? trend
                                                                                                      : std::nullopt;
}

static Finding growthFinding(const RuleInput& input, const QueueStats& queue, const Trend& trend, Severity severity)
{
    const QString growth = formatNumber(trend.perSecond);
    Finding finding{
        .subject = Subject::of(queue.id),
        .severity = isParked(input, queue) ? Severity::Info : severity,
        .summary = say("%1 is growing by %2 %3/s, with %4 ready", queue.id.name, growth,
                       growth == u"1" ? "job" : "jobs", formatReading(queue.ready)),
        .evidence = {{"ready", queue.ready}, {"growth_per_second", trend.perSecond}, {"measured_over", trend.span}}};
    addOutlook(finding, input, queue);
    return finding;
}

static Outcome judgeBacklogGrowth(const RuleInput& input)
{
    const Seconds window = input.holdTimes.fit(30s);
    Outcome outcome;
    for (const QueueStats& queue : input.sample().queues) {
        const Subject subject = Subject::of(queue.id);
        const Level level = input.level(subject, queue.ready);
        if (const auto early = earlyTrendOf(input, queue, subject)) {
            outcome.firing.push_back(growthFinding(input, queue, *early, level.severity.value_or(Severity::Warning)));
            continue;
        }
        // While workers still reach every job within the window, a rise is only a burst.
        if ((!level.severity && !level.isUnknown) || input.bounds(queue.oldestReady).provesBelow(window))
            continue;
        const auto trendOver = [&](Seconds span) {
            return trendOf(input.history.series(Metric::Ready, queue.id), input.freshness(), span,
                           queue.ready.margin());
        };
        // Estimates show slow growth, or that it has ended, only over a longer time.
        auto trend = trendOver(window);
        const bool looksFurther = trend && !trend->exceedsError;
        if (looksFurther)
            trend = trendOver(2min);
        if (trend && !trend->exceedsError)
            continue;
        if (!trend || !level.severity || (looksFurther && !trend->risesSteadily)) {
            outcome.unknown.push_back(subject);
            continue;
        }
        if (input.isOpen(subject) ? trend->perSecond <= 0 || trend->hasTurnedDown : !trend->risesSteadily)
            continue;
        outcome.firing.push_back(growthFinding(input, queue, *trend, *level.severity));
    }
    return outcome;
}

Rule backlogGrowingRule()
{
    return {.id = "backlog-growing",
            .defaults = {LimitUnit::Number, {.warning = 100, .hold = 4s}, true},
            .measure = "ready jobs",
            .judge = judgeBacklogGrowth,
            .check = {"No backlog grows steadily."}};
}

} // namespace qs
