#include "models/presenters/serversignals.h"

#include "models/figures/holders.h"
#include "models/presenters/staleness.h"

namespace qs {

namespace {

std::optional<Health> openAlertHealth(const SourceView& monitor, QStringView rule)
{
    std::optional<Health> worst;
    for (const Alert& alert : monitor.alerts()) {
        if (alert.isOpen() && alert.rule == rule)
            worst = std::max(worst.value_or(Health::Healthy), healthOf(alert.finding.severity));
    }
    return worst;
}

FigureCard subtransactionSignal(const SourceView& monitor, const Sample& sample, TimeRange range)
{
    const Subtransactions& sub = sample.health().subtransactions;
    const auto trend = [&](Metric metric) { return monitor.history().series(metric, {}).over(range, 100); };
    FigureCard card{.title = "Subtransactions", .page = "sessions"};
    if (sub.deepest.isKnown()) {
        card.figure = formatReading(sub.deepest);
        card.note = "the most in a transaction";
        card.isStale = isStale(sub.deepest, monitor);
        card.trend = trend(Metric::Subtransactions);
    } else if (sub.slruAccesses.isKnown()) {
        card.figure = formatReading(sub.slruAccesses);
        card.note = "in pg_subtrans";
        card.isStale = isStale(sub.slruAccesses, monitor);
        card.trend = trend(Metric::SubtransTraffic);
    }
    return card;
}

FigureCard horizonSignal(const SourceView& monitor, const Sample& sample, TimeRange range)
{
    const auto& horizon = sample.health().horizon;
    FigureCard card{.title = "Xmin horizon", .page = "sessions"};
    if (horizon.isKnown()) {
        card.figure = formatCount(horizon->xidAge());
        card.note = horizon->xidAge() == 1 ? "transaction old" : "transactions old";
        card.isStale = isStale(horizon, monitor);
        card.trend = monitor.history().series(Metric::HorizonAge, {}).over(range, 100);
    }
    return card;
}

FigureCard deadTupleSignal(const SourceView& monitor, const Sample& sample, TimeRange range)
{
    FigureCard card{.title = "Dead tuples", .page = "vacuum"};
    // Of one table and not the sum, so that it is the figure that an alert states.
    const auto most =
        std::ranges::max_element(sample.tables, {}, [](const TableStats& table) { return table.deadTuples.ifKnown(); });
    if (most != sample.tables.end() && most->deadTuples.isKnown()) {
        card.figure = formatReading(most->deadTuples);
        card.note = "in " + oneLine(most->name);
        card.isStale = isStale(most->deadTuples, monitor);
        card.trend = monitor.history().series(Metric::DeadTuples, {.table = most->name}).over(range, 100);
    }
    return card;
}

FigureCard vacuumSignal(const SourceView& monitor, const Sample& sample)
{
    FigureCard card{.title = "Vacuum", .page = "vacuum"};
    std::optional<Seconds> since;
    bool isRunning = false;
    bool isSeen = false;
    for (const TableStats& table : sample.tables) {
        isSeen = isSeen || table.deadTuples.isKnown();
        card.isStale = card.isStale || isStale(table.deadTuples, monitor);
        for (const PartitionStats& partition : table.partitions) {
            isRunning = isRunning || partition.vacuum;
            if (partition.sinceVacuum)
                since = std::min(*partition.sinceVacuum, since.value_or(Seconds::max()));
        }
    }
    if (!isSeen)
        return card;
    card.figure = isRunning ? "running" : since ? formatDuration(*since) : "not yet";
    card.note = isRunning ? "on a queue table" : since ? "since it last ran" : "none is on record";
    // However lately it ran, it can remove nothing that the horizon still covers.
    const auto held = openAlertHealth(monitor, u"horizon-held");
    if (const auto holders = lastingHolders(sample, held ? 0s : 30s); held || !holders.empty()) {
        card.figure = "held back";
        card.note = "by " + (holders.empty() ? "the xmin horizon" : oneLine(holders.front().name));
        card.health = held.value_or(Health::Info);
    }
    return card;
}

} // namespace

std::vector<FigureCard> serverSignalsOf(SourceView& monitor, TimeRange range)
{
    static const Sample nothing;
    const Sample& sample = monitor.isLive() ? monitor.latest() : nothing;
    const auto judged = [&](FigureCard card, QStringView rule) {
        const Health seen = card.figure.isEmpty() || card.isStale ? Health::Unknown : Health::Healthy;
        card.health = std::max({seen, card.health.value_or(seen), openAlertHealth(monitor, rule).value_or(seen)});
        card.selection = {&monitor};
        if (card.figure.isEmpty()) {
            card.figure = "?";
            card.note = "not known";
        }
        return card;
    };
    return {judged(subtransactionSignal(monitor, sample, range), u"subxact-overflow"),
            judged(horizonSignal(monitor, sample, range), u"horizon-held"),
            judged(deadTupleSignal(monitor, sample, range), u"dead-tuples"),
            judged(vacuumSignal(monitor, sample), u"vacuum-behind")};
}

} // namespace qs
