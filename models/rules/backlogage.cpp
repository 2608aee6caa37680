#include "models/rules/backlog.h"
#include "models/rules/forecast.h"
#include "models/rules/operationoffers.h"

namespace qs {

/// Why an old backlog needs nobody's attention; null if it does.
static const char* excuseFor(const RuleInput& input, const QueueStats& queue)
{
    if (isParked(input, queue))
        return queue.paused ? " (paused)" : " (dead letters)";
    if (isCatchingUp(input, queue))
        return ", and is catching up";
    // The front of the queue moves within seconds, so its jobs are only dated back.
    const auto stayed = oldestHasStayedFor(input, queue);
    const auto turnover = timeToTakeAll(input, queue);
    if (stayed && turnover && *turnover < 10s && *stayed < input.holdTimes.fit(4s) / 2 && outrunsItsAge(input, queue))
        return " by its jobs' dates, but they are taken at once";
    return nullptr;
}

static Outcome judgeBacklogAge(const RuleInput& input)
{
    return forEachQueue(input, [&](const QueueStats& queue, const Subject& subject, Outcome& outcome) {
        const Level level = input.level(subject, queue.oldestReady);
        if (level.isUnknown) {
            outcome.unknown.push_back(subject);
            outcome.whyUnknown =
                queue.oldestReady.isKnown() ? "its age is old, or only a lower bound" : queue.oldestReady.reason();
        }
        if (!level.severity)
            return;
        const char* excuse = excuseFor(input, queue);
        // An incident that has been announced lasts until its backlog is gone.
        const bool isNote =
            excuse && (isParked(input, queue) || input.open.value(subject, Severity::Info) == Severity::Info);
        Finding& finding = outcome.firing.emplace_back(Finding{
            .subject = subject,
            .severity = isNote ? Severity::Info : *level.severity,
            .summary = say("%1 is %2 behind%3", queue.id.name, formatReading(queue.oldestReady), excuse),
            .evidence = {{"oldest_ready", queue.oldestReady}, {"ready", queue.ready}, {"running", queue.running}},
            .size = queue.oldestReady.value().count()});
        addOutlook(finding, input, queue);
        offerRelease(finding, input, queue);
        if (excuse && !isParked(input, queue)) {
            finding.nextStep = "Nothing needs doing while the workers keep this pace.";
            finding.lacksCause = false;
        }
    });
}

Rule backlogAgeRule()
{
    return {.id = "backlog-age",
            .defaults = {LimitUnit::Duration, {.warning = 300, .critical = 1800, .hold = 4s}, true},
            .measure = "of backlog age",
            .judge = judgeBacklogAge,
            .check = {"No ready job has waited past the limit.", true}};
}

} // namespace qs
