#include "models/stores/counts/worstqueues.h"

#include "models/figures/format.h"
#include "models/stores/counts/counted.h"

#include <array>
#include <numeric>

namespace qs {

namespace {

using TroubleSigns = std::array<double, 7>;

TroubleSigns troubleSignsOf(const QueueStats& queue)
{
    const auto jobs = [](const Count& count) { return static_cast<double>(jobsSeen(count)); };
    // Jobs are meant to wait in a paused queue, and among dead letters.
    const double awaited = queue.paused || queue.deadLetter ? 0 : 1;
    return {awaited * queue.oldestReady.ifKnown().value_or(0s).count(),
            awaited * jobs(queue.ready),
            jobs(queue.stuck),
            jobs(queue.retrying),
            jobs(queue.failed),
            queue.oldestBlocked.ifKnown().value_or(0s).count(),
            jobs(queue.unaccounted)};
}

bool mayHoldJobs(const QueueStats& queue)
{
    const auto counts = {&queue.ready,  &queue.scheduled, &queue.running,
                         &queue.failed, &queue.blocked,   &queue.unaccounted};
    return !queue.ready.isExact() || std::ranges::any_of(counts, [](auto* count) { return jobsSeen(*count) > 0; });
}

/// The best place that each queue takes by any one sign. Those with no sign follow, and the empty ones come last.
std::vector<size_t> troubleRanksOf(const std::vector<QueueStats>& queues)
{
    std::vector<TroubleSigns> signs;
    std::vector<size_t> ranks;
    for (const QueueStats& queue : queues) {
        signs.push_back(troubleSignsOf(queue));
        ranks.push_back(queues.size() + (mayHoldJobs(queue) ? 0 : 1));
    }
    std::vector<size_t> order(queues.size());
    std::iota(order.begin(), order.end(), 0);
    for (size_t sign = 0; sign < TroubleSigns().size(); ++sign) {
        std::ranges::stable_sort(order, std::greater(), [&](size_t queue) { return signs[queue][sign]; });
        for (size_t place = 0; place < order.size() && signs[order[place]][sign] > 0; ++place)
            ranks[order[place]] = std::min(ranks[order[place]], place);
    }
    return ranks;
}

} // namespace

void keepWorstQueues(std::vector<QueueStats>& queues, const QString& table, std::vector<BlindSpot>& blindSpots)
{
    if (queues.size() <= shownQueueLimit)
        return;
    const std::vector<size_t> ranks = troubleRanksOf(queues);
    std::vector<size_t> order(queues.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](size_t queue) { return ranks[queue]; });

    const bool hidesJobs = std::any_of(order.begin() + shownQueueLimit, order.end(),
                                       [&](size_t queue) { return mayHoldJobs(queues[queue]); });
    const BlindSpot rest{
        say("%1 of %2", formatCount(std::ssize(queues) - shownQueueLimit, hidesJobs ? "queue" : "empty queue"), table),
        say("only the worst %1 are watched", formatCount(shownQueueLimit))};
    blindSpots.push_back(rest.preventing("backlog-age", hidesJobs));

    order.resize(shownQueueLimit);
    std::ranges::sort(order);
    std::vector<QueueStats> kept;
    kept.reserve(order.size());
    for (const size_t queue : order)
        kept.push_back(std::move(queues[queue]));
    queues = std::move(kept);
}

BlindSpot uncountedQueuesOf(const QString& table)
{
    return {.what = "some queues of " + table,
            .why = say("only %1 are counted", formatCount(queueLimit)),
            .prevents = "backlog-age"};
}

} // namespace qs
