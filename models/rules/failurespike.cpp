#include "models/rules/backlog.h"

namespace qs {

namespace {

/// How much an exact count rose between two times.
double riseBetween(const Series& series, Instant from, Instant to)
{
    const auto points = series.recent(from);
    double rise = 0;
    for (size_t i = 1; i < points.size() && points[i].at <= to; ++i) {
        const Point& before = points[i - 1];
        const Point& after = points[i];
        // Readings can be minutes apart, and only a part of such a step falls in the range.
        const double part = before.at < from ? (after.at - from) / (after.at - before.at) : 1;
        if (after.quality == Quality::Exact && before.quality == Quality::Exact)
            rise += std::round(part * std::max(0.0F, after.high - before.high));
    }
    return rise;
}

Outcome judgeFailures(const RuleInput& input)
{
    const Instant now = input.sample().at;
    return forEachQueue(input, [&](const QueueStats& queue, const Subject& subject, Outcome& outcome) {
        if (queue.failed.quality() == Quality::Unavailable)
            outcome.unknown.push_back(subject);
        const QueueActivity activity = queue.activity.valueOr({});
        const Series& series = input.history.series(queue.deadLetter ? Metric::Ready : Metric::Failed, queue.id);
        const double lately =
            std::max(static_cast<double>(activity.failedLastMinute), riseBetween(series, now - 1min, now));
        const double usual =
            std::max(activity.earlierFailuresPerMinute, riseBetween(series, now - 15min, now - 5min) / 10);
        const double handled = activity.finishedLastMinute > 0 ? static_cast<double>(activity.finishedLastMinute)
                                                               : queue.jobsOut.valueOr(0) * 60;
        const auto level = input.level(subject, lately);
        if (!level || lately < usual * 3 || (!queue.deadLetter && lately < handled * 0.1))
            return;

        const QString error = queue.errors.empty() ? QString() : queue.errors.front().error;
        outcome.firing.push_back({.subject = subject,
                                  .severity = *level,
                                  .summary = say(queue.deadLetter ? "%1 dead letters reached %2 in the last minute%3"
                                                                  : "%1 jobs of %2 failed in the last minute%3",
                                                 formatNumber(lately), subject.name,
                                                 error.isEmpty() ? error : say(", mostly with \"%1\"", error)),
                                  .cause = say("Before, it was %1 a minute.", formatNumber(usual)),
                                  .nextStep = "Read the errors on the Jobs page, and look at what changed: a deploy, "
                                              "or a service that the jobs call.",
                                  .evidence = {{"queue", subject.name},
                                               {"failed_last_minute", lately},
                                               {"earlier_per_minute", usual},
                                               {"commonest_error", error}},
                                  .sql = evidenceSql("errors", input.sample(), subject)});
    });
}

} // namespace

Rule failureSpikeRule()
{
    return {.id = "failure-spike",
            .defaults = {LimitUnit::Number, {.warning = 10, .hold = 4s}, true},
            .measure = "failures a minute",
            .judge = judgeFailures};
}

} // namespace qs
