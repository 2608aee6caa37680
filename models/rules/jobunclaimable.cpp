#include "models/rules/backlog.h"
#include "models/rules/operationoffers.h"

namespace qs {

static Outcome judgeUnclaimableJobs(const RuleInput& input)
{
    return forEachQueueWith(
        input, &QueueStats::attempts, [&](const QueueStats& queue, const Subject& subject, Outcome& outcome) {
            const auto& job = queue.attempts->unclaimable;
            const Seconds limit = input.holdTimes.fit(30s);
            if (!job || isParked(input, queue) || input.bounds(queue.oldestReady).provesBelow(limit))
                return;
            const FetchActivity::State fetching = fetchActivityOf(input.history, queue, limit, input.holdTimes).state;
            const bool othersWait =
                fetching == FetchActivity::Stalled && input.bounds(queue.ready).provesAbove(job->alike);
            const bool stopsFetch = othersWait && !queue.attempts->fetchSkipsUnclaimable;
            // In a deep backlog that moves, it may simply not have had its turn.
            if (fetching != FetchActivity::Stalled && !outrunsItsAge(input, queue))
                return outcome.unknown.push_back(subject);
            outcome.firing.push_back(
                {.subject = subject,
                 .summary =
                     say(stopsFetch ? "%1 %2, and stops the fetch of %3" : "%1 of %3 %2, so no worker can take it",
                         describeJob(*job), job->remark, subject.name),
                 .cause =
                     stopsFetch
                         ? "Each fetch that picks it fails or comes back empty, so the jobs behind it wait too. "
                           "Restarting workers will not help."
                         : "It stays ready for ever. Restarting workers will not help unless one of them holds it.",
                 .nextStep =
                     say("Cancel job %1, or mend its row.%2", job->id,
                         job->alike > 1 ? say(" Do the same for %1 like it.", formatCount(job->alike - 1, "other job"))
                                        : ""),
                 .evidence = {{"jobs_alike", job->alike}, {"ready", queue.ready}},
                 .sql = evidenceSql("job", input, subject, job->id),
                 .delays = {queue.id}});
            if (othersWait && !stopsFetch) {
                // The stall has another cause, which comes first.
                outcome.firing.back().severity = Severity::Info;
                outcome.firing.back().delays.clear();
            }
            outcome.firing.back().addJob(*job);
            offerRemoval(outcome.firing.back(), input, queue, job->id);
        });
}

Rule jobUnclaimableRule()
{
    return {.id = "job-unclaimable",
            .defaults = {LimitUnit::None, {.hold = 2s}, true},
            .judge = judgeUnclaimableJobs,
            .check = {"No ready job is one that a worker cannot claim."}};
}

} // namespace qs
