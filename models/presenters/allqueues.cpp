#include "models/presenters/allqueues.h"

namespace qs {

namespace {

Cell stateCell(Health health, const QueueStats& queue)
{
    const char* calm = queue.paused ? "paused" : queue.deadLetter ? "dead letters" : nullptr;
    if (health <= Health::Info && calm)
        return {health, calm};
    if (health <= Health::Info && queue.failed.ifKnown() > 0)
        return {Health::Info, "has failures"};
    return {health, health == Health::Info ? "see notes" : healthName(health)};
}

std::vector<Cell> figureCells(const QueueStats& queue, const Freshness& freshness)
{
    const auto dated = [&](const auto& reading, Seconds shelfLife = 0s) {
        Cell cell(reading);
        const Seconds age = freshness.now - reading.readAt();
        cell.isStale = reading.isKnown() && age > std::max(shelfLife, freshness.shelfLife());
        if (cell.isStale)
            cell.tip = say("Read %1 ago", formatDuration(age));
        return cell;
    };
    return {dated(queue.ready),
            dated(queue.scheduled),
            dated(queue.blocked),
            dated(queue.running),
            dated(queue.failed),
            dated(queue.oldestReady),
            dated(queue.percentile(&JobTimes::wait, 0.95), QueueTimes::shelfLife),
            dated(queue.jobsIn),
            dated(queue.jobsOut),
            Cell()};
}

} // namespace

AllQueues::AllQueues(const std::vector<SourceView*>& monitors)
{
    const bool namesSources = monitors.size() > 1;
    table = {{"State", "Queue", namesSources ? "Source" : "System", "Ready", "Scheduled", "Blocked", "Running",
              "Failed", "Oldest", "Wait p95", "In", "Out", "Ready, last 5 min"},
             {},
             "No queue has been found yet"};
    std::vector<QueueListModel::Entry> entries;
    for (SourceView* monitor : monitors) {
        const auto own = QueueListModel::entriesOf(*monitor, {});
        // A source with no queue stands for itself, so that one which cannot be reached is not left out.
        entries.insert(entries.end(), own.begin() + (own.size() > 1 || !namesSources ? 1 : 0), own.end());
    }
    std::ranges::stable_sort(entries, std::greater(),
                             [](const auto& entry) { return std::max(entry.health, Health::Info); });
    for (const QueueListModel::Entry& entry : entries) {
        static const QueueStats unknown;
        const SourceView& monitor = *entry.selection.monitor;
        const QueueStats& stats = entry.selection.stats() ? *entry.selection.stats() : unknown;
        const QueueId id = entry.selection.queue.value_or(QueueId());
        Row row{monitor.source().name + '\n' + id.table + '\n' + id.name,
                {stateCell(entry.health, stats), entry.selection.queue ? entry.title : "no queue is known",
                 namesSources ? monitor.source().name : id.system}};
        row.cells[1].tip = entry.selection.queue ? say("%1, in %2", id.name, id.table) : monitor.verdict().headline;
        std::ranges::move(figureCells(stats, {monitor.now(), monitor.interval()}), std::back_inserter(row.cells));
        selections[row.key] = entry.selection;
        table.rows.push_back(std::move(row));
    }
}

std::vector<ServerSignal> serverSignals(const SourceView& monitor)
{
    static const Sample nothing;
    const Sample& sample = monitor.isLive() ? monitor.latest() : nothing;
    const auto signal = [&](const char* title, const QString& figure, const QString& rule, const char* page) {
        ServerSignal made{title, figure.isEmpty() ? "not known" : figure, {}, page};
        if (!figure.isEmpty())
            made.health = Health::Healthy;
        for (const Alert& alert : monitor.alerts()) {
            if (alert.isOpen() && alert.rule == rule)
                made.health = std::max(made.health.value_or(Health::Healthy), healthOf(alert.finding.severity));
        }
        return made;
    };

    const ServerHealth& health = sample.health();
    const Subtransactions& sub = health.subtransactions;
    const QString subtransactions = sub.deepest.isKnown()
                                        ? say("at most %1 in a transaction", formatReading(sub.deepest))
                                    : sub.slruAccesses.isKnown() ? formatReading(sub.slruAccesses) + " in pg_subtrans"
                                                                 : QString();
    std::optional<qint64> dead;
    std::optional<Seconds> sinceVacuum;
    bool isVacuuming = false;
    for (const TableStats& table : sample.tables) {
        if (table.deadTuples.isKnown())
            dead = dead.value_or(0) + table.deadTuples.value();
        for (const PartitionStats& partition : table.partitions) {
            isVacuuming = isVacuuming || partition.vacuum;
            if (partition.sinceVacuum)
                sinceVacuum = std::min(*partition.sinceVacuum, sinceVacuum.value_or(Seconds::max()));
        }
    }
    const QString vacuum = isVacuuming   ? "running now"
                           : sinceVacuum ? say("last ran %1 ago", formatDuration(*sinceVacuum))
                           : dead        ? "has not run yet"
                                         : QString();
    return {signal("Subtransactions", subtransactions, "subxact-overflow", "sessions"),
            signal("Xmin horizon",
                   health.horizon.isKnown() ? formatCount(health.horizon->xidAge(), "transaction") + " old" : QString(),
                   "horizon-held", "sessions"),
            signal("Dead tuples", dead ? "≈" + formatCount(*dead) : QString(), "dead-tuples", "vacuum"),
            signal("Vacuum", vacuum, "vacuum-behind", "vacuum")};
}

} // namespace qs
