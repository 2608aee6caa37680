#include "models/rules/backlog.h"
#include "models/rules/operationoffers.h"
#include "models/rules/workers.h"

namespace qs {

namespace {

enum class Occupation { Idle, InsideJobs, Unknown };

Occupation occupationOf(const RuleInput& input, const QueueStats& queue)
{
    if (queue.running.quality() == Quality::NotApplicable)
        return Occupation::Idle;
    const Bounds running = input.bounds(queue.running);
    const Bounds stuck = input.bounds(queue.stuck);
    if (stuck.highest() && running.provesAbove(*stuck.highest()))
        return Occupation::InsideJobs;
    const auto most = running.highest();
    return most && (*most == 0 || stuck.provesAtLeast(*most)) ? Occupation::Idle : Occupation::Unknown;
}

void explainStall(Finding& finding, const QueueStats& queue, const Workforce& workers, Occupation occupation)
{
    const QString& name = queue.id.name;
    finding.cause = workers.description;
    const QString mayBePaused = " It is not known whether the workers themselves have paused it.";
    if (queue.paused) {
        finding.summary = say("%1 is paused, with %2 ready", name, formatReading(queue.ready));
        finding.cause = "Workers take no jobs from a paused queue.";
        finding.nextStep = "Resume it when its jobs should run.";
    } else if (queue.deadLetter) {
        finding.cause = "It is a dead-letter queue, which often has no worker.";
        finding.nextStep = "Read the errors of its jobs, and then send them back or delete them.";
    } else if (workers.state == Workforce::ServeOthers) {
        finding.summary = say("no worker serves %1, which has %2 ready; the workers serve %3", name,
                              formatReading(queue.ready), workers.otherQueues);
        finding.nextStep = say("Add %1 to the queues of a worker, or send these jobs to a queue that is served.", name);
    } else if (workers.state == Workforce::Absent) {
        finding.nextStep = "Start its workers. If they run, check that they connect to this database.";
    } else if (occupation == Occupation::InsideJobs) {
        const auto longest = queue.attempts.valueOr({}).longestRunning;
        finding.cause = say("Its workers are inside jobs: %1 running", formatReading(queue.running)) +
                        (longest && longest->runningFor ? say(", and %1 has run for %2.", describeJob(*longest),
                                                              formatDuration(*longest->runningFor))
                                                        : ".");
        finding.nextStep =
            "Find out what those jobs are waiting for, or add workers. Stopping a worker now would interrupt them.";
    } else if (workers.state == Workforce::NoneSeen) {
        finding.cause += mayBePaused;
        finding.nextStep = "Check that its workers run and connect to this database, and start them if not.";
    } else {
        finding.lacksCause = true;
        finding.cause += mayBePaused;
        finding.nextStep = workers.state == Workforce::Present
                               ? "Read the workers' log for errors of the fetch, and check that they name this queue "
                                 "and have not paused it."
                               : "Check that its workers run and name this queue, and read their log.";
    }
}

Outcome judgeConsumerStall(const RuleInput& input)
{
    return forEachQueue(input, [&](const QueueStats& queue, const Subject& subject, Outcome& outcome) {
        const Seconds fullLimit(input.limits(subject).warning);
        const FetchActivity fetching =
            fetchActivityOf(input.history, queue, stallLimit(input.holdTimes, fullLimit), input.holdTimes);
        if (fetching.state == FetchActivity::Unknown) {
            outcome.unknown.push_back(subject);
            outcome.whyUnknown = "the readings do not show yet whether jobs are being taken";
        }
        if (fetching.state != FetchActivity::Stalled || (!queue.heldKeys.empty() && queue.heldKeys.front().holdsAll))
            return;
        const Seconds idle = fetching.idleFor.value();
        const bool isMeant = queue.paused || queue.deadLetter;
        const Workforce workers = workforceOf(input, queue);
        const Occupation occupation = occupationOf(input, queue);
        const auto leaveOpen = [&](const char* question, const QString& why) {
            outcome.unknown.push_back(subject);
            outcome.whyUnknown = why;
            if (!isMeant && !input.bounds(queue.running).provesAbove(0))
                outcome.blindSpots.push_back({say(question, subject.name), why});
        };
        // Workers that are all inside long jobs take nothing either, and are not stalled until those run over.
        if (!workers.isMissing() && idle < 5min && occupation != Occupation::Idle) {
            if (occupation == Occupation::Unknown)
                leaveOpen("whether the workers of %1 are busy or stalled",
                          "they take no new job, and its running jobs are not counted");
            return;
        }
        // A short watch sees the pause of a rate-limited worker as it sees a stall, unless the oldest job has waited
        // far longer than such a worker would need for them all.
        const bool isTooOld = input.bounds(queue.oldestReady).provesAbove(fullLimit * 2 * queue.ready.value());
        if (!isMeant && workers.state == Workforce::Present && workers.isActive && idle < fullLimit && !isTooOld)
            return leaveOpen("whether the workers of %1 are slow or stalled",
                             say("they are alive and took no job for %1; watch for %2 to tell", formatDuration(idle),
                                 formatDuration(fullLimit * 2)));

        const auto critical = input.limits(subject).critical;
        const auto& consumers = input.tableOf(queue).consumers;
        Finding& finding = outcome.firing.emplace_back(
            Finding{.subject = subject,
                    .severity = isMeant                                 ? Severity::Info
                                : critical && idle.count() >= *critical ? Severity::Critical
                                                                        : Severity::Warning,
                    .summary = say("no job has been taken from %1 for %2, with %3 ready", subject.name,
                                   formatReading(fetching.idleFor), formatReading(queue.ready)),
                    .evidence = {{"idle", fetching.idleFor},
                                 {"since", formatClock(input.sample().at - idle)},
                                 {"ready", queue.ready},
                                 {"running", queue.running},
                                 {"workers_connected", consumers.isKnown()
                                                           ? Count(std::ssize(consumers.value()), consumers.quality())
                                                           : Count::unavailable(consumers.reason())}},
                    .sql = evidenceSql("queue", input, subject)});
        explainStall(finding, queue, workers, occupation);
        offerRelease(finding, input, queue);
    });
}

} // namespace

Rule consumerStalledRule()
{
    return {.id = "consumer-stalled",
            .defaults = {LimitUnit::Duration, {.warning = 30, .hold = 2s}, true},
            .measure = "with no job taken",
            .judge = judgeConsumerStall,
            .check = {"Workers take jobs from every queue that has some ready.", true}};
}

} // namespace qs
