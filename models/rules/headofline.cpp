#include "models/rules/backlog.h"
#include "models/rules/operationoffers.h"

namespace qs {

static Finding describeHeldKey(const QueueStats& queue, const Subject& subject, const HeldKey& key)
{
    const bool isFrozen = key.blockingState == u"failed";
    const QString jobs = say("%1 in %2 cannot be fetched", formatCount(key.held, "ready job"), subject.name);
    Finding finding{
        .subject = subject,
        .summary = say("%1: key \"%2\" is held by %3 job %4", jobs, key.key, key.blockingState, key.blockingJob),
        .cause = say("The %1 policy runs a key's jobs one after another%2.", key.policy,
                     isFrozen ? ", and a failed one freezes its key" : ""),
        .nextStep =
            isFrozen
                ? "Retry or delete the failed job. More workers will not help."
                : "Find out why that job takes so long, or spread the jobs over more keys. More workers will not help.",
        .evidence = {{"job", key.blockingJob},
                     {"key", key.key},
                     {"job_state", key.blockingState},
                     {"policy", key.policy},
                     {"held", key.held},
                     {"keys_held", static_cast<int>(queue.heldKeys.size())}}};
    if (key.blockingState == u"paused") {
        finding.summary = say("%1: the %2 \"%3\" is paused", jobs, key.policy, key.key);
        finding.cause = "Workers take none of its jobs while it is paused.";
        finding.nextStep = say("Resume the %1 when its jobs should run. More workers will not help.", key.policy);
    }
    return finding;
}

static Outcome judgeHeadOfLine(const RuleInput& input)
{
    return forEachQueue(input, [&](const QueueStats& queue, const Subject& subject, Outcome& outcome) {
        if (!input.bounds(queue.ready).lowest())
            outcome.unknown.push_back(subject);
        if (queue.heldKeys.empty())
            return;
        const HeldKey* key = &queue.heldKeys.front();
        // Waiting for a job that is running is the policy doing its work, until the wait gets long.
        const Seconds limit = stallLimit(input.holdTimes, Seconds(input.limits(subject).warning));
        const FetchActivity::State fetching = fetchActivityOf(input.history, queue, limit, input.holdTimes).state;
        if (key->holdsAll && fetching == FetchActivity::Unknown)
            outcome.unknown.push_back(subject);
        if (key->blockingState != u"failed" && !(key->holdsAll && fetching == FetchActivity::Stalled)) {
            // Other keys may flow while one holds the oldest jobs.
            const auto oldest = std::max_element(queue.heldKeys.begin(), queue.heldKeys.end(),
                                                 [](auto& a, auto& b) { return a.waited < b.waited; });
            const Seconds waited = oldest->waited.value_or(0s);
            if (waited < 4min || !input.bounds(queue.oldestReady).provesAtMost(waited + 1min) ||
                !(oldest->holdsAll || outrunsItsAge(input, queue) ||
                  input.bounds(queue.ready).provesBelow(oldest->held * 2)))
                return;
            key = &*oldest;
        }
        Finding& finding = outcome.firing.emplace_back(describeHeldKey(queue, subject, *key));
        finding.sql = evidenceSql(key->blockingState == u"paused" ? "ready_jobs" : "taken_jobs", input, subject);
        if (key->blockingState == u"failed") {
            for (const JobOperation operation : {JobOperation::Retry, JobOperation::Delete})
                offerOperation(finding, input, queue, operation, key->blockingJob);
        }
    });
}

Rule headOfLineRule()
{
    return {.id = "head-of-line",
            .defaults = {LimitUnit::Duration, {.warning = 30, .hold = 2s}, true},
            .measure = "with no job taken",
            .judge = judgeHeadOfLine,
            .scope = RuleScope::JobStatistics,
            .check = {"No key or pause keeps ready jobs from being fetched."}};
}

} // namespace qs
