#include "models/presenters/allqueues.h"

#include "models/presenters/staleness.h"

namespace qs {

namespace {

Cell stateCell(Health health, const QueueStats& queue)
{
    if (const QString state = stateWord(queue); !state.isEmpty())
        return {health, health <= Health::Info ? state : say("%1, %2", healthName(health), state)};
    if (health <= Health::Info && queue.failed.ifKnown() > 0)
        return {Health::Info, "has failures"};
    return {health, health == Health::Info ? "see notes" : healthName(health)};
}

Cell queueFigureCell(const Selection& selection, int figure)
{
    const QueueStats& queue = selection.statsOrUnknown();
    const auto dated = [&](const auto& reading, Seconds shelfLife = 0s) {
        Cell cell(reading);
        cell.isStale = reading.isKnown() && isStaleOfJobs(reading, *selection.monitor, shelfLife);
        if (cell.isStale) {
            const QString& why = selection.monitor->latest().whyJobsAreOld;
            cell.tip =
                why.isEmpty() ? say("Read %1 ago", formatDuration(selection.monitor->now() - reading.readAt())) : why;
        }
        return cell;
    };
    static constexpr std::array counts{&QueueStats::ready, &QueueStats::scheduled, &QueueStats::blocked,
                                       &QueueStats::running, &QueueStats::failed};
    if (figure < std::ssize(counts))
        return dated(queue.*counts.at(figure));
    switch (figure - std::ssize(counts)) {
    case 0:
        return dated(queue.oldestReady);
    case 1:
        return dated(queue.percentile(&JobTimes::wait, 0.95), QueueTimes::shelfLife);
    case 2:
        return dated(queue.jobsIn);
    case 3:
        return dated(queue.jobsOut);
    default:
        return {};
    }
}

} // namespace

AllQueues::AllQueues(const std::vector<SourceView*>& monitors)
{
    const bool namesSources = monitors.size() > 1;
    table = {{"State", "Queue", namesSources ? "Source" : "System", "Ready", "Scheduled", "Blocked", "Running",
              "Failed", "Oldest", "Wait p95", "In", "Out", "Ready, last 5 min"},
             {},
             "No queue has been found yet"};
    const std::vector<QueueListModel::Entry> all = QueueListModel::entriesOf(monitors);
    table.rows.reserve(all.size());
    entries.reserve(std::ssize(all));
    for (const QueueListModel::Entry& entry : all) {
        const Selection& selection = entry.selection;
        if (!selection.queue && !namesSources)
            continue;
        const QString& source = selection.monitor->source().name;
        const QueueId id = selection.queue.value_or(QueueId());
        Row& row = table.rows.emplace_back(
            Row{.key = QStringList{source, id.table, id.name}.join('\n'),
                .cells = {stateCell(entry.health, selection.statsOrUnknown()),
                          selection.queue ? entry.title : "no queue is known", namesSources ? source : id.system},
                .laterCell = [selection](int figure) { return queueFigureCell(selection, figure); }});
        row.cells[1].tip = selection.queue ? id.name + ", in " + id.table : selection.monitor->verdict().headline;
        entries.insert(row.key, entry);
    }
}

} // namespace qs
