#include "models/rules/backlog.h"

namespace qs {

static Outcome judgeExpiry(const RuleInput& input)
{
    return forEachQueue(input, [&](const QueueStats& queue, const Subject& subject, Outcome& outcome) {
        const Bounds expiring = input.bounds(queue.expiring);
        if (expiring.provesAtMost(0))
            return;
        if (!expiring.provesAbove(0))
            return outcome.unknown.push_back(subject);
        const Seconds left = queue.firstExpiry;
        const Seconds limit = stallLimit(input.holdTimes);
        // A short retention is no danger to jobs that have only just come due.
        if (left > 1min && input.bounds(queue.oldestReady).provesBelow(limit))
            return;
        if (left > 0s) {
            const Bounds ready = input.bounds(queue.ready);
            const Bounds out = input.bounds(queue.jobsOut);
            const auto rateToClear = [&](qint64 jobs) { return static_cast<double>(jobs) / left.count(); };
            if (ready.highest() && out.provesAtLeast(rateToClear(*ready.highest())))
                return;
            if (!(ready.lowest() && out.provesBelow(rateToClear(*ready.lowest()))) &&
                fetchActivityOf(input.history, queue, limit, input.holdTimes).state != FetchActivity::Stalled) {
                outcome.blindSpots.push_back({say("whether retention will delete ready jobs of %1", subject.name),
                                              "some expire soon, and how fast the queue drains is not known"});
                return outcome.unknown.push_back(subject);
            }
        }
        outcome.firing.push_back(
            {.subject = subject,
             .severity = left < 5min ? Severity::Critical : Severity::Warning,
             .summary =
                 say("retention will delete %1 ready jobs of %2 before they run, %3", formatReading(queue.expiring),
                     subject.name, left > 0s ? "the first in " + formatDuration(left) : "at its next pass"),
             .cause = "They are deleted without a trace, and the falling depth will look like recovery.",
             .nextStep = "Move their keep_until later now, then get the queue moving.",
             .evidence = {{"expiring", queue.expiring}, {"first_expiry", left}, {"out_per_second", queue.jobsOut}},
             .sql = evidenceSql("ready_jobs", input, subject)});
    });
}

Rule jobsExpiringRule()
{
    return {.id = "jobs-expiring",
            .defaults = {LimitUnit::None, {.hold = 4s}, true},
            .judge = judgeExpiry,
            .scope = RuleScope::JobStatistics,
            .check = {"Retention is not about to delete ready jobs."}};
}

} // namespace qs
