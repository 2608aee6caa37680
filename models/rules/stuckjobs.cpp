#include "models/rules/backlog.h"

namespace qs {

static Outcome judgeStuckJobs(const RuleInput& input)
{
    return forEachQueue(input, [&](const QueueStats& queue, const Subject& subject, Outcome& outcome) {
        const Bounds stuck = input.bounds(queue.stuck);
        if (stuck.provesAtMost(0))
            return;
        if (!stuck.provesAbove(0))
            return outcome.unknown.push_back(subject);
        const auto level = input.level(subject, queue.longestOverdue.count());
        if (!level)
            return;
        outcome.firing.push_back(
            {.subject = subject,
             .severity = *level,
             .summary = say("%1 running jobs of %2 are past their time limit, the oldest by %3",
                            formatReading(queue.stuck), subject.name, formatDuration(queue.longestOverdue)),
             .cause = "Their workers died or hang, and the library has not taken the jobs back.",
             .nextStep = "Restart the workers that hold them, and check that the library's supervisor runs.",
             .evidence = {{"queue", subject.name}, {"stuck", queue.stuck}, {"oldest_overdue", queue.longestOverdue}},
             .sql = evidenceSql("taken_jobs", input, subject)});
    });
}

Rule stuckJobsRule()
{
    return {.id = "stuck-jobs",
            .defaults = {LimitUnit::Duration, {.warning = 0, .hold = 4s}, true},
            .measure = "overdue",
            .judge = judgeStuckJobs};
}

} // namespace qs
