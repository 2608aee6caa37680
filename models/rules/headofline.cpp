#include "models/rules/backlog.h"

namespace qs {

static Outcome judgeHeadOfLine(const RuleInput& input)
{
    return forEachQueue(input, [&](const QueueStats& queue, const Subject& subject, Outcome& outcome) {
        if (!input.bounds(queue.ready).lowest())
            outcome.unknown.push_back(subject);
        if (queue.heldKeys.empty())
            return;
        const HeldKey& key = queue.heldKeys.front();
        // Waiting for a job that is running is the policy doing its work, until the wait gets long.
        const bool frozen = key.blockingState == u"failed";
        const Seconds limit = stallLimit(input.patience, Seconds(input.limits(subject).warning));
        const Uptake::State uptake = uptakeOf(input.history, queue, limit, input.patience).state;
        if (key.holdsAll && uptake == Uptake::Unknown)
            outcome.unknown.push_back(subject);
        if (!frozen && !(key.holdsAll && uptake == Uptake::Stalled))
            return;
        outcome.firing.push_back({.subject = subject,
                                  .summary = say("%1 in %2 cannot be fetched: key \"%3\" is held by %4 job %5",
                                                 formatCount(key.held, "ready job"), subject.name, key.key,
                                                 key.blockingState, key.blockingJob),
                                  .cause = say("The %1 policy runs a key's jobs one after another%2.", key.policy,
                                               frozen ? ", and a failed one freezes its key" : ""),
                                  .nextStep = frozen ? "Retry or delete the failed job. More workers will not help."
                                                     : "Find out why that job takes so long, or spread the jobs over "
                                                       "more keys. More workers will not help.",
                                  .evidence = {{"job", key.blockingJob},
                                               {"key", key.key},
                                               {"job_state", key.blockingState},
                                               {"policy", key.policy},
                                               {"held", key.held},
                                               {"keys_held", static_cast<int>(queue.heldKeys.size())}},
                                  .sql = evidenceSql("taken_jobs", input, subject)});
    });
}

Rule headOfLineRule()
{
    return {.id = "head-of-line",
            .defaults = {LimitUnit::Duration, {.warning = 30, .hold = 2s}, true},
            .measure = "with no job taken",
            .judge = judgeHeadOfLine};
}

} // namespace qs
