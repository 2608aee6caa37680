#include "models/rules/backlog.h"
#include "models/rules/operationoffers.h"

namespace qs {

namespace {

bool holdsAKey(const QueueStats& queue, const std::optional<NamedJob>& job)
{
    return std::any_of(queue.heldKeys.begin(), queue.heldKeys.end(), [&](const HeldKey& key) {
        // Without its name, a stuck job is the likeliest holder.
        return job ? key.blockingJob == job->id || (!job->worker.isEmpty() && key.blockingJob.endsWith(job->worker))
                   : key.blockingState == u"running" || key.blockingState == u"active";
    });
}

Finding describeStuck(const QueueStats& queue, const Subject& subject)
{
    const auto job = queue.attempts.valueOr({}).stuck;
    const bool isOne = queue.stuck.isExact() && queue.stuck.value() == 1;
    Finding finding{
        .subject = subject,
        .summary = say(isOne ? "%1 running job of %2 is past its time limit, by %3"
                             : "%1 running jobs of %2 are past their time limit, the oldest by %3",
                       formatReading(queue.stuck), subject.name, formatDuration(queue.longestOverdue)),
        .cause =
            "The library has not taken them back. The database does not show whether their workers have died or hang.",
        .nextStep = "Check whether the workers that hold them are alive, and that the library's supervisor runs. Retry "
                    "or fail the jobs of dead ones.",
        .evidence = {{"queue", subject.name}, {"stuck", queue.stuck}, {"oldest_overdue", queue.longestOverdue}}};
    if (holdsAKey(queue, job))
        finding.delays = {queue.id};
    if (!job)
        return finding;
    finding.addJob(*job);
    if (job->workerIsGone) {
        finding.summary =
            isOne ? say("%1 of %2 is marked as running, but its worker is gone", describeJob(*job), subject.name)
                  : say("%1 jobs of %2 are marked as running, but their workers are gone", formatReading(queue.stuck),
                        subject.name);
        finding.cause = say("The worker of %1 %2, and nothing has taken the job back.", describeJob(*job),
                            job->worker.isEmpty() ? QString("is not in the library's list of workers")
                                                  : say("(%1) has stopped sending heartbeats", job->worker));
    } else {
        finding.cause += say(" The oldest is %1%2.", describeJob(*job),
                             job->worker.isEmpty() ? QString() : ", taken by " + job->worker);
    }
    if (!job->remark.isEmpty())
        finding.nextStep = job->remark;
    return finding;
}

/// Within the library's limit, or with none. It may be meant to take that long.
std::optional<Finding> describeLongRun(const QueueStats& queue, const Subject& subject)
{
    const auto job = queue.attempts.valueOr({}).longestRunning;
    if (!job || !job->runningFor || *job->runningFor < 1h)
        return std::nullopt;
    Finding finding{
        .subject = subject,
        .severity = *job->runningFor < 24h ? Severity::Info : Severity::Warning,
        .summary =
            say("%1 of %2 has been running for %3", describeJob(*job), subject.name, formatDuration(*job->runningFor)),
        .cause =
            "The library does not count it as stuck. The database does not show whether it is still being worked on.",
        .nextStep = say("If it should not take that long, check whether %1 is alive and still works on it.",
                        job->worker.isEmpty() ? "its worker" : job->worker),
        .evidence = {{"queue", subject.name}, {"running_for", *job->runningFor}}};
    finding.addJob(*job);
    return finding;
}

Outcome judgeStuckJobs(const RuleInput& input)
{
    return forEachQueue(input, [&](const QueueStats& queue, const Subject& subject, Outcome& outcome) {
        const Bounds stuck = input.bounds(queue.stuck);
        const auto level = stuck.provesAbove(0) ? input.level(subject, queue.longestOverdue.count()) : std::nullopt;
        if (auto finding = level ? describeStuck(queue, subject) : describeLongRun(queue, subject)) {
            finding->severity = level.value_or(finding->severity);
            finding->sql = evidenceSql("taken_jobs", input, subject);
            if (const auto job = queue.attempts.valueOr({}).stuck;
                level && job && job->workerIsGone &&
                input.history.sqlOf(queue.id.table).operations.retriesAbandonedJobs)
                offerOperation(*finding, input, queue, JobOperation::Retry, job->id);
            outcome.firing.push_back(std::move(*finding));
        } else if (!stuck.provesAtMost(0) && !stuck.provesAbove(0) &&
                   queue.running.quality() != Quality::NotApplicable) {
            outcome.unknown.push_back(subject);
            outcome.whyUnknown = "not all running jobs can be read";
        }
    });
}

} // namespace

Rule stuckJobsRule()
{
    return {.id = "stuck-jobs",
            .defaults = {LimitUnit::Duration, {.warning = 0, .hold = 4s}, true},
            .measure = "overdue",
            .judge = judgeStuckJobs,
            .check = {"No running job is past its time limit, or held by a dead worker.", true}};
}

} // namespace qs
