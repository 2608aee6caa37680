#include "models/rules/backlog.h"
#include "models/rules/operationoffers.h"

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
        const Count& count = queue.deadLetter ? queue.ready : queue.failed;
        const Freshness freshness = input.freshness();
        const bool isCounted = count.isExact() && !freshness.isOld(count.readAt());
        const bool isDated = queue.activity.isKnown() && !freshness.isOld(queue.activity.readAt());
        const QueueActivity activity = isDated ? queue.activity.value() : QueueActivity();
        const Series& series = input.history.series(queue.deadLetter ? Metric::Ready : Metric::Failed, queue.id);
        const auto dated = static_cast<double>(activity.failedLastMinute);
        const double lately = std::max(dated, isCounted ? riseBetween(series, now - 1min, now) : 0);
        const double usual =
            std::max(activity.earlierFailuresPerMinute, riseBetween(series, now - 15min, now - 5min) / 10);
        const auto level = input.level(subject, lately);
        if (!level) {
            if (!isCounted && !(isDated && !queue.deadLetter) && count.quality() != Quality::NotApplicable)
                outcome.unknown.push_back(subject);
            return;
        }
        const bool fewOfAll = activity.finishedLastMinute > 0
                                  ? lately < static_cast<double>(activity.finishedLastMinute) * 0.1
                                  : input.bounds(queue.jobsOut).provesAbove(lately * 10 / 60);
        if (lately < usual * 3 || (!queue.deadLetter && fewOfAll))
            return;

        // Counts that are far apart give an average, and do not say when the jobs failed.
        const auto points = series.recent(now - 1min);
        const bool averaged = lately > dated && points.size() > 1 && points[0].at < now - 1min &&
                              points[1].at - points[0].at > freshness.shelfLife();
        const QString when = averaged ? say("a minute, on average, in the last %1", formatDuration(now - points[0].at))
                                      : "in the last minute";
        const QString error = queue.errors.empty() ? QString() : queue.errors.front().error;
        outcome.firing.push_back(
            {.subject = subject,
             .severity = *level,
             .summary = say(queue.deadLetter ? "%1 dead letter%2 reached %3 %4%5" : "%1 job%2 of %3 failed %4%5",
                            formatNumber(lately), formatNumber(lately) == u"1" ? "" : "s", subject.name, when,
                            error.isEmpty() ? error : say(", mostly with \"%1\"", error)),
             .cause = say("In the half hour before, about %1 failed each minute.", formatNumber(usual)),
             .nextStep = "Read the errors on the Jobs page, and look at what changed: a deploy, "
                         "or a service that the jobs call. Retry the jobs once that is mended.",
             .evidence = {{"queue", subject.name},
                          {"failed_last_minute", lately},
                          {"earlier_per_minute", usual},
                          {"commonest_error", error}},
             .sql = evidenceSql("errors", input, subject),
             .size = lately,
             .failedJobs = lately});
        offerOperation(outcome.firing.back(), input, queue,
                       queue.deadLetter ? JobOperation::Redrive : JobOperation::Retry);
    });
}

} // namespace

Rule failureSpikeRule()
{
    return {.id = "failure-spike",
            .defaults = {LimitUnit::Number, {.warning = 10, .hold = 4s}, true},
            .measure = "failures a minute",
            .judge = judgeFailures,
            .check = {"Jobs do not fail much more often than before."}};
}

} // namespace qs
