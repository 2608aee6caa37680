#include "models/rules/backlog.h"

namespace qs {

namespace {

Seconds silenceOf(const Consumer& consumer)
{
    return std::min(consumer.sinceFetch.value_or(Seconds::max()), consumer.watchedFor);
}

bool hasStoppedFetching(const Consumer& consumer, const TableStats& table, const RuleInput& input)
{
    if (consumer.sinceHeartbeat)
        return consumer.heartbeatMissed;
    const Seconds silence = silenceOf(consumer);
    const bool enqueues = consumer.sinceEnqueue.value_or(Seconds::max()) < std::min<Seconds>(silence - 1s, 1min);
    // Its next enqueue can hide any one fetch from us, so it must have missed many that the others were seen to make.
    if (table.fetchEvery)
        return enqueues && (consumer.listens || consumer.fetchSightings > 0) && silence > *table.fetchEvery * 1.4 &&
               consumer.fetchesMissed >= 8;

    // Elsewhere a worker may rightly stop when there is nothing to do, or be inside a long job.
    const Seconds limit = stallLimit(input.holdTimes, 1min);
    const auto& queues = input.sample().queues;
    return enqueues && consumer.fetchSightings >= 2 && silence > limit &&
           std::any_of(queues.begin(), queues.end(), [&](const QueueStats& queue) {
               return queue.id.table == table.name && !queue.paused && !queue.deadLetter &&
                      input.bounds(queue.oldestReady).provesAbove(limit) &&
                      queue.activity.valueOr({}).runTime.value_or(0s) < limit / 2;
           });
}

bool hasUnseenBacklog(const TableStats& table, const RuleInput& input)
{
    const auto& queues = input.sample().queues;
    return std::any_of(queues.begin(), queues.end(), [&](const QueueStats& queue) {
        return queue.id.table == table.name && !input.bounds(queue.oldestReady).figure();
    });
}

Outcome judgeLostConsumers(const RuleInput& input)
{
    Outcome outcome;
    for (const TableStats& table : input.sample().tables) {
        if (!table.consumers.isKnown()) {
            outcome.allUnknown = true;
            outcome.whyUnknown = table.consumers.reason();
        }
        std::vector<Consumer> all = table.consumers.valueOr({});
        std::erase_if(all, [](const Consumer& each) { return each.origin == Consumer::QueueHeartbeat; });
        const auto isLost = [&](const Consumer& each) { return hasStoppedFetching(each, table, input); };
        const qint64 working = std::count_if(all.begin(), all.end(), [&](const Consumer& each) {
            return !isLost(each) && (each.sinceFetch ? each.sinceFetch < 1min : each.sinceHeartbeat.has_value());
        });
        for (const Consumer& consumer : all) {
            const Subject subject{consumer.name, table.name};
            if (working == 0 || !isLost(consumer)) {
                // Only a fetch or a heartbeat ends the alert while the backlog that showed it cannot be seen.
                if (input.isOpen(subject) && !consumer.sinceHeartbeat && !table.fetchEvery &&
                    silenceOf(consumer) > stallLimit(input.holdTimes, 1min) && hasUnseenBacklog(table, input))
                    outcome.unknown.push_back(subject);
                continue;
            }
            // A process that was killed in a deploy keeps its row for a while, and another has taken its place.
            const auto replaces = [&](const Consumer& other) {
                return !isLost(other) && other.queues == consumer.queues && other.sinceStart &&
                       other.sinceStart < consumer.sinceHeartbeat.value_or(0s) + 1min;
            };
            if (std::any_of(all.begin(), all.end(), replaces))
                continue;
            const Seconds silence = consumer.sinceHeartbeat.value_or(silenceOf(consumer));
            const QString share = say("%1 of %2", working, all.size());
            outcome.firing.push_back(
                {.subject = subject,
                 .summary =
                     say("%1 has stopped taking jobs from %2; %3 consumers go on", consumer.name, table.name, share),
                 .cause = consumer.sinceHeartbeat
                              ? say("Its heartbeat ended %1 ago, without a clean stop.", formatDuration(silence))
                              : say("It is connected and still enqueues, but has not fetched for at least %1: its "
                                    "polling has died.",
                                    formatDuration(silence)),
                 .nextStep = "Restart that process, and look in its log for the error that ended its polling.",
                 .evidence = {{"consumer", consumer.name}, {"working", share}, {"silent", silence}},
                 .sql = evidenceSql("sessions", input, subject)});
        }
    }
    return outcome;
}

} // namespace

Rule consumerLostRule()
{
    return {.id = "consumer-lost", .judge = judgeLostConsumers, .check = {"No worker has stopped while others go on."}};
}

} // namespace qs
