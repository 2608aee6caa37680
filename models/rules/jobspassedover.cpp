#include "models/rules/backlog.h"

namespace qs {

static Outcome judgePassedOver(const RuleInput& input)
{
    return forEachQueue(input, [&](const QueueStats& queue, const Subject& subject, Outcome& outcome) {
        const Level level = input.level(subject, queue.oldestReady);
        if (level.isUnknown)
            outcome.unknown.push_back(subject);
        const auto turnover = timeToTakeAll(input, queue);
        const auto stayed = oldestHasStayedFor(input, queue);
        // Its turn should have come twice while it was watched.
        if (!level.severity || !turnover || !stayed || *stayed < std::max(*turnover * 2, input.holdTimes.fit(30s)))
            return;
        outcome.firing.push_back(
            {.subject = subject,
             .severity = *level.severity,
             .summary = say("the oldest job of %1 has been passed over for %2, while newer ones are taken",
                            subject.name, formatReading(queue.oldestReady)),
             .cause = say("Workers take %1, which is all that is ready in %2, but never this job.",
                          formatReading(queue.jobsOut), formatDuration(*turnover)),
             .nextStep = "Compare the oldest ready jobs with the others: their priority, and whether a running worker "
                         "has a handler for their kind.",
             .evidence = {{"oldest_ready", queue.oldestReady},
                          {"ready", queue.ready},
                          {"out_per_second", queue.jobsOut}},
             .sql = evidenceSql("ready_jobs", input, subject)});
    });
}

Rule jobsPassedOverRule()
{
    return {.id = "jobs-passed-over",
            .defaults = {LimitUnit::Duration, {.warning = 300, .hold = 2s}, true},
            .measure = "of backlog age",
            .judge = judgePassedOver,
            .check = {"No old job is left waiting while newer ones are taken."}};
}

} // namespace qs
