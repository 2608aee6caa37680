#include "models/rules/backlog.h"
#include "models/rules/forecast.h"
#include "models/rules/vacuumstate.h"

namespace qs {

namespace {

constexpr double fewestTimedJobs = 10;

/// How the target is missed; empty if nothing shows that it is.
QString missOf(const RuleInput& input, const QueueStats& queue, const WaitTarget& target, const Histogram& waits)
{
    const auto met = waits.shareWithin(target.within);
    if (met && waits.jobs() >= fewestTimedJobs && *met < target.share - 1e-9)
        return say("in the last 5 min, %1 of its jobs started in time", formatShare(*met));
    // Jobs that have not started are in no histogram. One late job is a miss only among few, or with others behind it.
    const double allowed = (1 - target.share) * waits.jobs();
    const bool areMany = input.bounds(queue.ready).provesAbove(qRound64(allowed));
    const bool isLongPast = input.bounds(queue.oldestReady).provesAbove(target.within * (allowed < 1 ? 1 : 2));
    return areMany && isLongPast ? say("its oldest job has waited %1", formatReading(queue.oldestReady)) : QString();
}

Outcome judgeWaitTarget(const RuleInput& input)
{
    bool hasTarget = false;
    Outcome all = forEachQueue(input, [&](const QueueStats& queue, const Subject& subject, Outcome& outcome) {
        const std::optional<WaitTarget> target = input.limits(subject).target;
        if (!target || isParked(input, queue))
            return;
        hasTarget = true;
        const bool isTimed = queue.times.isKnown() && input.sample().at - queue.times.readAt() < QueueTimes::shelfLife;
        const Histogram waits = isTimed ? queue.times->all.wait : Histogram();
        const QString miss = missOf(input, queue, *target, waits);
        if (miss.isEmpty()) {
            const bool isSeen = queue.times.quality() == Quality::NotApplicable
                                    ? input.bounds(queue.oldestReady).provesAtMost(target->within)
                                    : isTimed;
            if (!isSeen)
                markUnknown(outcome, subject, "the wait times of " + subject.name, queue.times.reason());
            return;
        }
        Finding& finding = outcome.firing.emplace_back(
            Finding{.subject = subject,
                    .summary = say("%1 misses its wait target of %2: %3", subject.name, target->toString(), miss),
                    .evidence = {{"target", target->toString()},
                                 {"wait_at_target_share", queue.percentile(&JobTimes::wait, target->share)},
                                 {"oldest_ready", queue.oldestReady},
                                 {"ready", queue.ready}},
                    .size = 1 - waits.shareWithin(target->within).value_or(0)});
        addOutlook(finding, input, queue);
        if (input.bounds(queue.oldestReady).provesAtMost(target->within)) {
            finding.cause = "No job is late at this moment. The late ones count for 5 min after they start.";
            finding.nextStep = "If this keeps coming back, add workers for the bursts, or loosen the target.";
            finding.lacksCause = false;
        }
    });
    if (!hasTarget)
        all.whyNotApplicable = "No queue has a wait target.";
    return all;
}

} // namespace

Rule waitTargetRule()
{
    return {.id = "wait-target",
            .defaults = {LimitUnit::WaitTarget, {.hold = 4s}, true},
            .judge = judgeWaitTarget,
            .check = {"Each queue that has a wait target meets it."}};
}

} // namespace qs
