#include "models/explain/timespent.h"
#include "models/rules/backlog.h"
#include "models/rules/forecast.h"
#include "models/rules/trend.h"

namespace qs {

namespace {

struct Shortfall {
    QString id;
    QString text;
    QString nextStep;
};

bool handlersSlowed(const QueueActivity& activity, double factor)
{
    return activity.runTime && activity.earlierRunTime && *activity.runTime > *activity.earlierRunTime * factor + 20ms;
}

/// How many jobs ran at once, on average, in the last half minute.
std::optional<double> meanRunning(const RuleInput& input, const QueueStats& queue, const QueueActivity& activity)
{
    const auto points = freshRun(input.history.series(Metric::Running, queue.id), input.freshness(), 30s);
    double seen = 0;
    for (const Point& point : points)
        seen += point.high / static_cast<double>(points.size());
    const auto out = input.bounds(queue.jobsOut).lowest();
    if (out && activity.runTime)
        return std::max(seen, *out * activity.runTime->count());
    return points.empty() || (seen < 0.5 && points.back().quality == Quality::AtLeast) ? std::nullopt
                                                                                       : std::optional(seen);
}

QString reasonIdOf(Explanation::Blame blame)
{
    switch (blame) {
    case Explanation::Arrivals:
        return "arrivals-rose";
    case Explanation::Fetch:
        return "fetch-slowed";
    case Explanation::Change:
        return "workers-stopped";
    case Explanation::Handlers:
    case Explanation::Nothing:
        break;
    }
    return "handlers-slowed";
}

Shortfall explainShortfall(const RuleInput& input, const QueueStats& queue, const QueueActivity& activity)
{
    if (const Explanation measured = input.explainer->ofBacklog(queue);
        !measured.culprit.isEmpty() && !(measured.blames == Explanation::Arrivals && handlersSlowed(activity, 1.5)))
        return {reasonIdOf(measured.blames), measured.lead, measured.nextStep};
    std::optional<double> earlierRate = activity.earlierArrivalRate;
    if (const Point then = input.history.series(Metric::JobsIn, queue.id).at(input.sample().at - 5min);
        !earlierRate && !then.isGap() && then.quality != Quality::AtLeast)
        earlierRate = then.high;

    const Seconds runTime = activity.runTime.value_or(0s);
    const Seconds earlierRunTime = activity.earlierRunTime.value_or(runTime);
    if (handlersSlowed(activity, 1.5)) {
        return {"handlers-slowed",
                say("handlers slowed from %1 to %2 a job", formatDuration(earlierRunTime), formatDuration(runTime)),
                "Look at what the handlers call, and at the last deploy."};
    }
    if (const double earlier = earlierRate.value_or(0);
        earlier > 0 && input.bounds(queue.jobsIn).provesAbove(earlier * 1.5 + 0.5)) {
        return {"arrivals-rose",
                say("arrivals rose from %1/s to %2", formatNumber(earlier), formatReading(queue.jobsIn)),
                "Add workers, or find out who is enqueuing so much."};
    }
    const auto running = meanRunning(input, queue, activity);
    if (running && *running >= 0.5) {
        return {"too-few-workers",
                say("there are too few workers, who run about %1 at a time", formatCount(qRound64(*running), "job")),
                "Add workers, or raise their concurrency or batch size."};
    }
    if (running) {
        return {"takes-jobs-slowly", "they take jobs, but slowly, and are idle in between",
                "Look at the workers' rate limit, polling interval and batch size."};
    }
    return {
        "not-found", say("they take %1", formatReading(queue.jobsOut)),
        "Look at whether the workers are busy. If so add more; if not, look at their rate limit and polling interval."};
}

/// The forecast looks further back, so it lags behind a backlog that has just turned, as after a fix.
bool hasJustTurned(const RuleInput& input, const QueueStats& queue)
{
    const auto readyAgo = [&](Seconds ago) {
        const Point then = input.history.series(Metric::Ready, queue.id).at(queue.ready.readAt() - ago);
        return then.isGap() ? 0 : then.low;
    };
    const auto ready = input.bounds(queue.ready).highest();
    const auto now = static_cast<double>(ready.value_or(0));
    return ready && readyAgo(3s) > now * 1.02 && readyAgo(6s) > now * 1.02;
}

Outcome judgeCapacity(const RuleInput& input)
{
    return forEachQueue(input, [&](const QueueStats& queue, const Subject& subject, Outcome& outcome) {
        const QueueActivity activity =
            input.freshness().isOld(queue.activity.readAt()) ? QueueActivity() : queue.activity.valueOr({});
        // Handlers that have become much slower are evidence before the backlog is old.
        const Seconds limit(input.limits(subject).warning / (handlersSlowed(activity, 3) ? 3 : 1));
        const Bounds waited = input.bounds(queue.oldestReady);
        const Bounds ready = input.bounds(queue.ready);
        const Bounds out = input.bounds(queue.jobsOut);
        // A short watch cannot wait for the limit, so there a deep backlog stands in for it.
        const Seconds sooner = input.holdTimes.watch ? stallLimit(input.holdTimes, limit) : limit;
        if (queue.paused || ready.provesAtMost(0) || waited.provesBelow(sooner) ||
            (waited.provesBelow(limit) && ready.provesBelow(100)))
            return;
        const FetchActivity fetching =
            fetchActivityOf(input.history, queue, stallLimit(input.holdTimes), input.holdTimes);
        if (fetching.state == FetchActivity::Stalled || outrunsItsAge(input, queue))
            return;
        // The rate of a worker that takes one job in a long while reads zero most of the time.
        const bool isLimited = activity.usualStartGap > 5s;
        if (out.provesAtMost(0) && !isLimited)
            return;
        const bool behind = waited.provesAtLeast(limit) || (waited.provesAtLeast(sooner) && ready.provesAtLeast(100));
        const auto forecast = behind ? forecastOf(input, queue) : std::nullopt;
        if (!forecast || fetching.state == FetchActivity::Unknown || !(isLimited || out.provesAbove(0)))
            return outcome.unknown.push_back(subject);
        if (isCatchingUp(input, queue) || (!input.isOpen(subject) && hasJustTurned(input, queue)))
            return;
        if (forecast->drainsIn && !waited.provesAtLeast(limit * 5 - *forecast->drainsIn)) {
            if (!waited.provesBelow(limit * 5 - *forecast->drainsIn))
                outcome.unknown.push_back(subject);
            return;
        }
        // A slow fetch clears the workers only if it is a real share of a job's time.
        const bool cheapFetch =
            queue.fetch.isKnown() && (!queue.fetch->isSlow() || queue.fetch->time * 50 < activity.runTime.value_or(0s));
        // Other stores' fetch is not measured, so there the database cannot be cleared.
        if (!cheapFetch || (!queue.heldKeys.empty() &&
                            (queue.heldKeys.front().holdsAll || ready.provesBelow(queue.heldKeys.front().held * 2))))
            return;

        const Shortfall why = explainShortfall(input, queue, activity);
        const auto realFetch = realFetchOf(input.sample(), queue.id.table);
        const auto runTime = [](const std::optional<Seconds>& time) {
            return time ? Age::estimate(*time) : Age::unavailable("not recorded");
        };
        outcome.firing.push_back(
            {.subject = subject,
             .severity = input.level(subject, queue.oldestReady).severity.value_or(Severity::Warning),
             .summary = say("the workers of %1 cannot keep up: %2", subject.name, why.text),
             .cause = forecast->sentence,
             .nextStep = why.nextStep,
             .evidence = {{"reason", why.id},
                          {"in_per_second", queue.jobsIn},
                          {"out_per_second", queue.jobsOut},
                          {"running", queue.running},
                          {"run_time", runTime(activity.runTime)},
                          {"earlier_run_time", runTime(activity.earlierRunTime)},
                          {"fetch_time", realFetch ? realFetch->callTime : queue.fetch->time}},
             .sql = evidenceSql("queue", input, subject),
             .lacksCause = why.id == u"not-found"});
    });
}

} // namespace

Rule underCapacityRule()
{
    return {.id = "under-capacity",
            .defaults = {LimitUnit::Duration, {.warning = 60, .hold = 4s}, true},
            .measure = "of backlog age",
            .judge = judgeCapacity,
            .scope = RuleScope::JobStatistics,
            .check = {"Workers keep up with every queue."}};
}

} // namespace qs
