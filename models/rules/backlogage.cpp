#include "models/rules/forecast.h"

namespace qs {

static Outcome judgeBacklogAge(const RuleInput& input)
{
    Outcome outcome;
    for (const QueueStats& queue : input.sample().queues) {
        const Subject subject = Subject::of(queue.id);
        const Level level = input.level(subject, queue.oldestReady);
        if (level.isUnknown)
            outcome.unknown.push_back(subject);
        if (!level.severity)
            continue;
        // Jobs are meant to wait in these.
        const char* excuse = queue.paused ? " (paused)" : queue.deadLetter ? " (dead letters)" : nullptr;
        outcome.firing.push_back(
            {.subject = subject,
             .severity = excuse ? Severity::Info : *level.severity,
             .summary = say("%1 is %2 behind%3", queue.id.name, formatReading(queue.oldestReady), excuse),
             .evidence = {{"oldest_ready", queue.oldestReady}, {"ready", queue.ready}, {"running", queue.running}}});
        addOutlook(outcome.firing.back(), input, queue);
    }
    return outcome;
}

Rule backlogAgeRule()
{
    return {.id = "backlog-age",
            .defaults = {LimitUnit::Duration, {.warning = 300, .critical = 1800, .hold = 4s}, true},
            .measure = "of backlog age",
            .judge = judgeBacklogAge};
}

} // namespace qs
