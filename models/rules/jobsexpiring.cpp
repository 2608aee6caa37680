#include "models/rules/backlog.h"

namespace qs {

static Outcome judgeExpiry(const RuleInput& input)
{
    return forEachQueue(input, [&](const QueueStats& queue, const Subject& subject, Outcome& outcome) {
        if (!queue.expiring.isKnown())
            outcome.unknown.push_back(subject);
        if (queue.expiring.valueOr(0) == 0)
            return;
        const Seconds left = queue.firstExpiry;
        const double taken = queue.jobsOut.valueOr(0) * left.count();
        const bool reachedInTime = left > 0s && taken >= static_cast<double>(queue.ready.valueOr(0));
        // A short retention is no danger to jobs that have only just come due.
        const bool fresh = left > 1min && queue.oldestReady.valueOr(1h) < stallLimit(input.patience);
        if (reachedInTime || fresh)
            return;
        outcome.firing.push_back(
            {.subject = subject,
             .severity = left < 5min ? Severity::Critical : Severity::Warning,
             .summary =
                 say("retention will delete %1 ready jobs of %2 before they run, %3", formatReading(queue.expiring),
                     subject.name, left > 0s ? "the first in " + formatDuration(left) : "at its next pass"),
             .cause = "They are deleted without a trace, and the falling depth will look like recovery.",
             .nextStep = "Move their keep_until later now, then get the queue moving.",
             .evidence = {{"expiring", queue.expiring}, {"first_expiry", left}, {"out_per_second", queue.jobsOut}},
             .sql = evidenceSql("ready_jobs", input.sample(), subject)});
    });
}

Rule jobsExpiringRule()
{
    return {.id = "jobs-expiring", .defaults = {LimitUnit::None, {.hold = 4s}, true}, .judge = judgeExpiry};
}

} // namespace qs
