#include "models/rules/backlog.h"

namespace qs {

static QString describeWorkers(const Reading<std::vector<Consumer>>& consumers)
{
    if (!consumers.isKnown())
        return say("Whether a worker is connected cannot be seen (%1).", consumers.reason());
    QStringList names;
    for (const Consumer& consumer : consumers.value())
        names << consumer.name;
    if (names.isEmpty())
        return "No worker is connected: no session is seen fetching from its table.";
    return say("Workers are connected to its table (%1), but take nothing from this queue.",
               names.mid(0, 4).join(", "));
}

static Outcome judgeConsumerStall(const RuleInput& input)
{
    const Sample& sample = input.sample();
    return forEachQueue(input, [&](const QueueStats& queue, const Subject& subject, Outcome& outcome) {
        const Seconds limit = stallLimit(input.patience, Seconds(input.limits(subject).warning));
        const Uptake uptake = uptakeOf(input.history, queue, limit, input.patience);
        if (uptake.state == Uptake::Unknown)
            outcome.unknown.push_back(subject);
        if (uptake.state != Uptake::Stalled || (!queue.heldKeys.empty() && queue.heldKeys.front().holdsAll))
            return;
        const auto& consumers = input.tableOf(queue).consumers;
        // Workers that are all inside long jobs take nothing either, and are not stalled until those run over.
        const bool meant = queue.paused || queue.deadLetter;
        const bool noWorker = consumers.isKnown() && consumers->empty();
        if (!noWorker && uptake.idleFor.value() < 5min && queue.running.quality() != Quality::NotApplicable) {
            const Bounds running = input.bounds(queue.running);
            const Bounds stuck = input.bounds(queue.stuck);
            if (stuck.highest() && running.provesAbove(*stuck.highest()))
                return;
            const auto most = running.highest();
            if (!most || (*most > 0 && !stuck.provesAtLeast(*most))) {
                outcome.unknown.push_back(subject);
                if (!meant && !running.provesAbove(0))
                    outcome.blindSpots.push_back({say("whether the workers of %1 are busy or stalled", subject.name),
                                                  "they take no new job, and its running jobs are not counted"});
                return;
            }
        }

        const auto critical = input.limits(subject).critical;
        outcome.firing.push_back(
            {.subject = subject,
             .severity = meant                                                     ? Severity::Info
                         : critical && uptake.idleFor.value().count() >= *critical ? Severity::Critical
                                                                                   : Severity::Warning,
             .summary = queue.paused ? say("%1 is paused, with %2 ready", subject.name, formatReading(queue.ready))
                                     : say("no job has been taken from %1 for %2, with %3 ready", subject.name,
                                           formatReading(uptake.idleFor), formatReading(queue.ready)),
             .cause = queue.paused       ? "Someone paused it."
                      : queue.deadLetter ? "It is a dead-letter queue, which often has no worker."
                                         : describeWorkers(consumers),
             .nextStep = queue.paused ? "Resume it when its jobs should run."
                                      : "Start or restart its workers, and check that they name this queue.",
             .evidence = {{"idle", uptake.idleFor},
                          {"since", formatClock(sample.at - uptake.idleFor.value())},
                          {"ready", queue.ready},
                          {"running", queue.running},
                          {"workers_connected", consumers.isKnown() ? Count::exact(std::ssize(consumers.value()))
                                                                    : Count::unavailable(consumers.reason())}},
             .sql = evidenceSql("queue", input, subject)});
    });
}

Rule consumerStalledRule()
{
    return {.id = "consumer-stalled",
            .defaults = {LimitUnit::Duration, {.warning = 30, .hold = 2s}, true},
            .measure = "with no job taken",
            .judge = judgeConsumerStall};
}

} // namespace qs
