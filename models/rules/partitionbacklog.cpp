#include "models/rules/backlog.h"

namespace qs {

static Outcome judgeGroupBacklog(const RuleInput& input)
{
    return forEachQueue(input, [&](const QueueStats& queue, const Subject& subject, Outcome& outcome) {
        if (!input.bounds(queue.ready).lowest())
            outcome.unknown.push_back(subject);
        const auto& groups = queue.deepestGroups;
        const auto worst = std::max_element(groups.begin(), groups.end(),
                                            [](auto& a, auto& b) { return a.deepestPartReady < b.deepestPartReady; });
        if (worst == groups.end() || !worst->ready.isKnown())
            return;
        const Count ready(worst->deepestPartReady, worst->ready.quality(), worst->ready.readAt());
        const auto [level, isUnknown] = input.level(subject, ready);
        if (isUnknown)
            outcome.unknown.push_back(subject);
        if (!level)
            return;
        outcome.firing.push_back(
            {.subject = subject,
             .severity = *level,
             .summary = say("%1%2 alone holds %3 ready jobs of %4", worst->name,
                            worst->deepestPart.isEmpty() ? "" : " / " + worst->deepestPart, formatReading(ready),
                            subject.name),
             .cause = "Each step of draining one group reads the rest of it again, so the time grows with the square "
                      "of its backlog.",
             .nextStep = "Drain it in large batches, or discard what its reader no longer needs.",
             .evidence = {{"group", worst->name}, {"subgroup", worst->deepestPart}, {"ready", ready}},
             .sql = evidenceSql("groups", input, subject)});
    });
}

Rule partitionBacklogRule()
{
    return {.id = "partition-backlog",
            .defaults = {LimitUnit::Number, {.warning = 5000, .hold = 4s}, true},
            .measure = "ready jobs in one group",
            .judge = judgeGroupBacklog,
            .scope = RuleScope::JobStatistics,
            .check = {"No single group holds a deep backlog."}};
}

} // namespace qs
