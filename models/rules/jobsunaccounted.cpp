#include "models/rules/backlog.h"

namespace qs {

static Outcome judgeUnaccountedJobs(const RuleInput& input)
{
    return forEachQueueWith(
        input, &QueueStats::unaccounted, [&](const QueueStats& queue, const Subject& subject, Outcome& outcome) {
            if (queue.unaccountedGroups.empty())
                return;
            const JobGroup& oldest = queue.unaccountedGroups.front();
            // Rows that do not say how old they are get no time to settle.
            const auto level = oldest.waited > 0s ? input.level(subject, oldest.waited.count()) : Severity::Warning;
            if (!level)
                return;
            outcome.firing.push_back(
                {.subject = subject,
                 .severity = *level,
                 .summary = say(
                     "%1 of %2 in no known state: %3",
                     withQuality(queue.unaccounted.quality(), formatCount(queue.unaccounted.value(), "unfinished job")),
                     subject.name, oldest.status),
                 .cause = "They are not ready, scheduled, blocked, running or failed, so no worker will take them.",
                 .nextStep =
                     oldest.advice.isEmpty()
                         ? "Find the code or migration that wrote them. Then enqueue them again, or delete them."
                         : oldest.advice,
                 .evidence = {{"jobs", queue.unaccounted}, {"oldest", oldest.waited}, {"job", oldest.exampleJob}},
                 .sql = input.history.sqlOf(subject.table).unaccountedJobs});
        });
}

Rule jobsUnaccountedRule()
{
    return {.id = "jobs-unaccounted",
            .defaults = {LimitUnit::Duration, {.warning = 60, .hold = 4s}, true},
            .measure = "in no known state",
            .judge = judgeUnaccountedJobs,
            .check = {"Every unfinished job is in a known state."}};
}

} // namespace qs
