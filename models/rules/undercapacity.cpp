#include "models/rules/backlog.h"

namespace qs {

namespace {

struct Shortfall {
    QString id;
    QString text;
    QString nextStep;
};

Shortfall explainShortfall(const History& history, const QueueStats& queue)
{
    const QueueActivity activity = queue.activity.valueOr({});
    std::optional<double> earlierRate = activity.earlierArrivalRate;
    if (const Point then = history.series(Metric::JobsIn, queue.id).at(history.latest().at - 5min);
        !earlierRate && !then.isGap())
        earlierRate = then.high;

    const Seconds runTime = activity.runTime.value_or(0s);
    const Seconds earlierRunTime = activity.earlierRunTime.value_or(runTime);
    if (runTime > earlierRunTime * 1.5 + 20ms) {
        return {"handlers-slowed",
                say("handlers slowed from %1 to %2 a job", formatDuration(earlierRunTime), formatDuration(runTime)),
                "Look at what the handlers call, and at the last deploy."};
    }
    if (const double earlier = earlierRate.value_or(0); earlier > 0 && queue.jobsIn.valueOr(0) > earlier * 1.5 + 0.5) {
        return {"arrivals-rose",
                say("arrivals rose from %1/s to %2", formatNumber(earlier), formatReading(queue.jobsIn)),
                "Add workers, or find out who is enqueuing so much."};
    }
    return {"too-few-workers", "there are too few workers", "Add workers, or raise their concurrency or batch size."};
}

Outcome judgeCapacity(const RuleInput& input)
{
    return forEachQueue(input, [&](const QueueStats& queue, const Subject& subject, Outcome& outcome) {
        const Seconds limit(input.limits(subject).warning);
        const Seconds age = queue.oldestReady.valueOr(0s);
        const auto forecast = forecastOf(input.history, queue);
        const Uptake uptake = uptakeOf(input.history, queue, stallLimit(input.patience), input.patience);
        if (uptake.state == Uptake::Unknown || (age >= limit && !forecast))
            outcome.unknown.push_back(subject);
        // A short watch cannot wait for the limit, so there steady growth stands in for it.
        const bool behind = age >= limit || (input.patience.watch && age >= stallLimit(input.patience, limit) &&
                                             queue.ready.valueOr(0) >= 100);
        if (!behind || !forecast || uptake.state != Uptake::Taking || queue.paused || queue.jobsOut.valueOr(0) <= 0)
            return;
        if (forecast->drainsIn && age + *forecast->drainsIn < limit * 5)
            return;
        // A slow fetch clears the workers only if it is a real share of a job's time.
        const QueueActivity activity = queue.activity.valueOr({});
        const bool cheapFetch =
            queue.fetch.isKnown() && (!queue.fetch->isSlow() || queue.fetch->time * 50 < activity.runTime.value_or(0s));
        // Other stores' fetch is not measured, so there the database cannot be cleared.
        if (!cheapFetch || (!queue.heldKeys.empty() && queue.heldKeys.front().held * 2 > queue.ready.valueOr(0)))
            return;

        const Shortfall why = explainShortfall(input.history, queue);
        const auto runTime = [](const std::optional<Seconds>& time) {
            return time ? Age::estimate(*time) : Age::unavailable("not recorded");
        };
        outcome.firing.push_back({.subject = subject,
                                  .severity = input.level(subject, age.count()).value_or(Severity::Warning),
                                  .summary = say("the workers of %1 cannot keep up: %2", subject.name, why.text),
                                  .cause = say("The database is not the bottleneck: the fetch takes %1. %2",
                                               formatDuration(queue.fetch->time), forecast->sentence),
                                  .nextStep = why.nextStep,
                                  .evidence = {{"reason", why.id},
                                               {"in_per_second", queue.jobsIn},
                                               {"out_per_second", queue.jobsOut},
                                               {"running", queue.running},
                                               {"run_time", runTime(activity.runTime)},
                                               {"earlier_run_time", runTime(activity.earlierRunTime)},
                                               {"fetch_time", queue.fetch->time}},
                                  .sql = evidenceSql("queue", input.sample(), subject)});
    });
}

} // namespace

Rule underCapacityRule()
{
    return {.id = "under-capacity",
            .defaults = {LimitUnit::Duration, {.warning = 60, .hold = 4s}, true},
            .measure = "of backlog age",
            .judge = judgeCapacity};
}

} // namespace qs
