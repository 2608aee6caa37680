#include "models/presenters/capacity.h"

#include "models/figures/format.h"
#include "models/figures/json.h"

#include <algorithm>
#include <cmath>

namespace qs {

namespace {

Cell slotsCell(const Reading<double>& figure)
{
    Cell cell(formatSlots(figure), figure.ifKnown().value_or(-1));
    cell.tip = figure.reason();
    return cell;
}

std::optional<Seconds> presentTimeToClear(const Capacity& capacity)
{
    const auto units = presentUnits(capacity);
    return units && capacity.workload.isKnown() ? capacity.workload->timeToClear(*units) : std::nullopt;
}

Cell capacityState(const Capacity& capacity, const QueueStats& queue)
{
    if (queue.paused)
        return {Health::Info, "paused"};
    if (capacity.isHeldUp)
        return {Health::Warning, "held up"};
    if (queue.ready.isExact() && queue.ready.value() == 0)
        return {Health::Healthy, "keeps up"};
    if (queue.deadLetter)
        return {Health::Info, "dead letters"};
    if (!capacity.workload.isKnown())
        return {Health::Unknown, "unknown"};
    if (capacity.workload->isLowerBound) {
        // Nothing has waited for long, or else no worker takes what waits.
        const bool isPrompt = queue.oldestReady.isExact() && queue.oldestReady.value() < 5s;
        return isPrompt ? Cell(Health::Healthy, "keeps up") : Cell(Health::Unknown, "unknown");
    }
    const auto time = presentTimeToClear(capacity);
    return time ? Cell(Health::Info, "clears in ≈" + formatDuration(*time)) : Cell(Health::Warning, "falls behind");
}

} // namespace

QString formatSlots(const Reading<double>& figure)
{
    const double value = figure.ifKnown().value_or(0);
    // A little is not none.
    const double scale = value < 0.1 ? 100 : value < 10 ? 10 : 1;
    const double shown = std::round(value * scale) / scale;
    return withQuality(figure.quality(), QString::number(shown, 'g', 9));
}

std::vector<FigureCard> capacityCards(const Capacity& capacity, const QueueStats* queue)
{
    std::vector<FigureCard> cards{{.title = "Busy slots", .figure = "?", .page = "charts"},
                                  {.title = "Slots", .figure = "?", .page = "workers"},
                                  {.title = "Needed to keep up", .figure = "?", .page = "charts"},
                                  {.title = "Ready", .figure = "?", .page = "charts"}};
    if (!queue)
        return cards;
    const auto fill = [](FigureCard& card, const auto& reading, const QString& figure, const QString& note) {
        card.figure = figure;
        card.note = reading.isKnown() ? note : reading.reason();
    };
    fill(cards[0], capacity.busySlots, formatSlots(capacity.busySlots),
         capacity.runTime ? say("a job runs for about %1", formatDuration(*capacity.runTime)) : QString());
    fill(cards[1], capacity.slotCount, formatReading(capacity.slotCount),
         capacity.sharedWith > 0        ? "shared with " + formatCount(capacity.sharedWith, "other queue")
         : capacity.slotCount.isExact() ? "registered by the workers"
                                        : "the jobs that run while others wait");
    fill(cards[2], capacity.slotsNeeded, formatSlots(capacity.slotsNeeded), "for the jobs that arrive");
    if (const Cell state = capacityState(capacity, *queue); state.health == Health::Warning)
        cards[2].health = state.health;
    fill(cards[3], queue->ready, formatReading(queue->ready),
         queue->oldestReady.ifKnown() > 0s ? "the oldest has waited " + formatReading(queue->oldestReady) : QString());
    return cards;
}

std::optional<double> presentUnits(const Capacity& capacity)
{
    if (capacity.workload.isKnown() && capacity.workload->unit == Workload::PresentWorkers)
        return 1;
    return capacity.slotCount.ifKnown();
}

QString clearingSentence(const Capacity& capacity, double units)
{
    if (!capacity.workload.isKnown())
        return say("No time to clear can be given: %1.", capacity.workload.reason());
    const Workload& load = capacity.workload.value();
    const bool isInSlots = load.unit == Workload::Slots;
    const auto inWords = [&](double amount) {
        if (isInSlots)
            return formatCount(qRound64(amount), "slot");
        return amount == 1 ? QString("the present workers") : say("%1× the workers", amount);
    };
    const auto roundedUp = [&](double amount) { return isInSlots ? std::ceil(amount) : std::ceil(amount * 10) / 10; };
    const auto time = load.timeToClear(units);
    if (!time) {
        return say("With %1 it falls behind. It takes %2%3 to clear it in 10 min.", inWords(units),
                   load.isLowerBound ? "at least " : "", inWords(roundedUp(load.unitsToClearIn(10min) + 1e-9)));
    }
    if (load.waiting == 0s)
        return say("No job waits. Its jobs would fill %1 of %2.", formatShare(load.arriving / units), inWords(units));
    return say(load.isLowerBound ? "With %1 it clears in %2 at best." : "With %1 it clears in about %2.",
               inWords(units), formatDuration(*time));
}

QString clearingCaveat(const Capacity& capacity)
{
    if (!capacity.workload.isKnown())
        return {};
    QStringList sentences;
    if (capacity.workload->isLowerBound)
        sentences
            << "This leaves out the pause between two jobs of a slot, which shows only while workers take a backlog.";
    else if (capacity.idleShare > 0.3)
        sentences << say(
            "Slots are idle %1 of the time though jobs wait. If that is a shared rate limit, more will not "
            "help; if it is their polling interval, they will.",
            formatShare(capacity.idleShare.value_or(0)));
    else if (capacity.workload->unit == Workload::PresentWorkers)
        sentences << "It holds if added workers are set up like the present ones, and share no rate limit.";
    else
        sentences << "It holds while arrivals and run time stay as they are.";
    if (capacity.sharedWith > 0)
        sentences << "It includes the queues that share these slots.";
    return sentences.join(' ');
}

QString capacityRowKey(const QueueId& queue)
{
    return queue.table + '\n' + queue.name;
}

Table capacityTable(const Sample& sample, const std::vector<Capacity>& capacities)
{
    Table table{{"State", "Queue", "Busy", "Slots", "Needed", "Ready"}, {}, "No queues"};
    for (size_t i = 0; i < sample.queues.size(); ++i) {
        const QueueStats& queue = sample.queues[i];
        const Capacity& capacity = capacities[i];
        table.rows.push_back({capacityRowKey(queue.id),
                              {capacityState(capacity, queue), sample.labelOf(queue.id), slotsCell(capacity.busySlots),
                               capacity.slotCount, slotsCell(capacity.slotsNeeded), queue.ready}});
        table.rows.back().cells.front().tip = capacity.workload.reason();
    }
    std::stable_partition(table.rows.begin(), table.rows.end(),
                          [](const Row& row) { return row.cells[0].health == Health::Warning; });
    return table;
}

QJsonObject capacityJson(const Capacity& capacity)
{
    const auto rounded = [](const Reading<double>& figure) {
        return figure.isKnown() ? std::round(figure.value() * 100) / 100 : QJsonValue();
    };
    const Count& count = capacity.slotCount;
    const bool isTimed = capacity.workload.isKnown() && !capacity.workload->isLowerBound;
    return {{"busy_slots", rounded(capacity.busySlots)},
            {"slots", orNull(count.ifKnown())},
            {"slots_from", !count.isKnown()  ? QJsonValue()
                           : count.isExact() ? "registry"
                                             : "running_jobs"},
            {"slots_shared_with_queues", capacity.sharedWith},
            {"slots_needed", rounded(capacity.slotsNeeded)},
            {"slots_needed_is_lower_bound", capacity.slotsNeeded.isLowerBound()},
            {"clears_in_seconds", isTimed ? orNull(presentTimeToClear(capacity)) : QJsonValue()},
            {"held_up_by", capacity.isHeldUp ? capacity.workload.reason() : QJsonValue()}};
}

} // namespace qs
