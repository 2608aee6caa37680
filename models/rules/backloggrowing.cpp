#include "models/rules/backlog.h"
#include "models/rules/trend.h"

namespace qs {

static Outcome judgeBacklogGrowth(const RuleInput& input)
{
    const Seconds window = input.patience.fit(30s);
    Outcome outcome;
    for (const QueueStats& queue : input.sample().queues) {
        const Subject subject = Subject::of(queue.id);
        const auto level = input.level(subject, static_cast<double>(queue.ready.valueOr(0)));
        if (!level && queue.ready.canProveLow())
            continue;
        const auto trend = trendOf(input.history.series(Metric::Ready, queue.id), input.sample().at, window);
        if (!trend || !level) {
            outcome.unknown.push_back(subject);
            continue;
        }
        // While workers still reach every job within the window, a rise is only a burst.
        const bool waiting = queue.oldestReady.valueOr(window) >= window;
        const bool growing = input.isOpen(subject) ? trend->perSecond > 0 : trend->risesSteadily;
        if (!growing || !waiting)
            continue;
        outcome.firing.push_back({.subject = subject,
                                  .severity = queue.paused || queue.deadLetter ? Severity::Info : *level,
                                  .summary = say("%1 is growing by %2 jobs/s, with %3 ready", queue.id.name,
                                                 formatNumber(trend->perSecond), formatReading(queue.ready)),
                                  .evidence = {{"ready", queue.ready},
                                               {"growth_per_second", trend->perSecond},
                                               {"measured_over", trend->span}}});
        addOutlook(outcome.firing.back(), input.history, queue);
    }
    return outcome;
}

Rule backlogGrowingRule()
{
    return {.id = "backlog-growing",
            .defaults = {LimitUnit::Number, {.warning = 100, .hold = 4s}, true},
            .measure = "ready jobs",
            .judge = judgeBacklogGrowth};
}

} // namespace qs
