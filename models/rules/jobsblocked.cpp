#include "models/rules/backlog.h"

namespace qs {

static std::optional<Severity> severityOfWait(const RuleInput& input, const Subject& subject, const JobGroup& group)
{
    // Jobs may well wait their turn, and longer still for something that the database does not show.
    const double allowance = !group.isGone ? 288 : *group.isGone ? 1 : 12;
    if (const auto level = input.level(subject, group.waited.count() / allowance))
        return level;
    return group.waited.count() >= input.limits(subject).warning * 3 ? std::optional(Severity::Info) : std::nullopt;
}

static Outcome judgeBlockedJobs(const RuleInput& input)
{
    return forEachQueueWith(
        input, &QueueStats::blocked, [&](const QueueStats& queue, const Subject& subject, Outcome& outcome) {
            const JobGroup* worst = nullptr;
            Severity severity = Severity::Info;
            for (const JobGroup& group : queue.blockers) {
                if (const auto level = severityOfWait(input, subject, group); level && (!worst || *level > severity))
                    std::tie(worst, severity) = std::pair(&group, *level);
            }
            if (!worst)
                return;
            const bool isGone = worst->isGone.value_or(false);
            Finding& finding = outcome.firing.emplace_back(
                Finding{.subject = subject,
                        .severity = severity,
                        .summary = say("%1 of %2 blocked for %3, waiting for %4: %5",
                                       withQuality(queue.blocked.quality(), formatCount(worst->jobs, "job")),
                                       subject.name, formatDuration(worst->waited), worst->waitsFor, worst->status),
                        .cause = isGone ? "What they wait for is gone or will not end, so more workers will not help."
                                 : worst->isGone ? "What they wait for is still at work, and they run only after it."
                                                 : "The database does not show whether anything will release them.",
                        .nextStep = worst->advice.isEmpty()
                                        ? "Look at the job that they wait for, or let more of them run at once."
                                        : worst->advice,
                        .evidence = {{"blocked", queue.blocked},
                                     {"waits_for", worst->waitsFor},
                                     {"status", worst->status},
                                     {"oldest_blocked", worst->waited},
                                     {"job", worst->exampleJob}},
                        .sql = input.history.sqlOf(subject.table).blockedJobs});
            // Some blocked jobs are among the ready ones.
            if (isGone && input.bounds(queue.ready).provesAbove(0) &&
                input.bounds(queue.oldestReady).provesAtMost(worst->waited + 1min) &&
                input.bounds(queue.oldestReady).provesAtLeast(worst->waited - 1min))
                finding.delays = {queue.id};
        });
}

Rule jobsBlockedRule()
{
    return {.id = "jobs-blocked",
            .defaults = {LimitUnit::Duration, {.warning = 300, .hold = 4s}, true},
            .measure = "of waiting for something that is gone",
            .judge = judgeBlockedJobs,
            .check = {"No job has waited long for a key, a parent or a release."}};
}

} // namespace qs
