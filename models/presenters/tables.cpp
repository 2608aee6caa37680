#include "models/presenters/tables.h"

#include "models/rules/vacuumstate.h"

namespace qs {

static Cell countCell(const Count& count)
{
    Cell cell(count);
    if (count.margin())
        cell.tip = say("%1 %2", cell.text, formatMargin(count));
    return cell;
}

Table queueTable(const Sample& sample)
{
    Table table{{"Queue", "System", "Ready", "Scheduled", "Retrying", "Blocked", "Running", "Failed", "Oldest",
                 "Wait p95", "In", "Out", "Note"}};
    for (const QueueStats& queue : sample.queues) {
        const Seconds readAgo = queue.ready.isKnown() ? sample.at - queue.ready.readAt() : 0s;
        QStringList notes{queue.paused ? "paused" : "", queue.deadLetter ? "dead letters" : "",
                          queue.ready.margin() ? "ready " + formatMargin(queue.ready) : "",
                          readAgo > 5s ? say("counted %1 ago", formatDuration(readAgo)) : ""};
        notes.removeAll(QString());
        table.rows.push_back(
            {queue.id.table + '/' + queue.id.name,
             {sample.labelOf(queue.id), queue.id.system, countCell(queue.ready), countCell(queue.scheduled),
              queue.retrying, queue.blocked, countCell(queue.running), countCell(queue.failed), queue.oldestReady,
              queue.percentile(&JobTimes::wait, 0.95), queue.jobsIn, queue.jobsOut, notes.join(", ")}});
    }
    return table;
}

Table groupTable(const QueueStats& queue)
{
    Table table{{queue.id.system == u"inbox" ? "Deepest inboxes" : "Deepest groups", "Ready"}};
    for (const GroupDepth& group : queue.deepestGroups)
        table.rows.push_back({group.name, {group.name, group.ready}});
    return table;
}

Table tableTotals(const Sample& sample)
{
    Table table{{"Table", "Live", "Dead", "Threshold", "Vacuum"}};
    for (const TableStats& stats : sample.tables) {
        table.rows.push_back(
            {stats.name,
             {stats.name, stats.liveTuples, stats.deadTuples, stats.vacuumThreshold, describeVacuum(stats, sample)}});
    }
    return table;
}

Table checkTable(const SourceView& monitor)
{
    static const Cell states[]{
        {"not applicable"}, {Health::Healthy, "passed"}, {Health::Unknown, "unknown"}, {Health::Warning, "firing"}};
    std::vector<CheckResult> checks = monitor.verdict().checks;
    std::stable_sort(checks.begin(), checks.end(),
                     [](const CheckResult& a, const CheckResult& b) { return a.state > b.state; });
    Table table{{"State", "Check", "Why"}, {}, "Nothing can be checked without figures"};
    for (const CheckResult& check : checks)
        table.rows.push_back({check.rule, {states[check.state], check.rule, check.why}});
    return table;
}

Table alertTable(const SourceView& monitor)
{
    Table table{{"State", "Since", "Rule", "What is wrong"}, {}, "No alerts"};
    for (const Alert* each : monitor.allAlerts()) {
        const Alert& alert = *each;
        const Finding& finding = alert.finding;
        const Cell state = alert.unconfirmed ? Cell(Health::Unknown, alert.isOpen() ? "unconfirmed" : "end not seen")
                           : !alert.isOpen() ? Cell(Health::Healthy, "resolved")
                                             : Cell(healthOf(finding.severity), severityName(finding.severity));
        table.rows.push_back({alert.id(),
                              {state, Cell(formatClock(alert.since), epochSeconds(alert.since)),
                               (alert.causes.empty() || !alert.isOpen() ? "" : "└ ") + alert.rule, finding.summary}});
    }
    return table;
}

QString describeVacuum(const TableStats& table, const Sample& sample)
{
    if (!table.deadTuples.isKnown())
        return table.deadTuples.reason();
    std::optional<Seconds> latest;
    for (const PartitionStats& partition : table.partitions) {
        if (partition.vacuum)
            return describeVacuumState(VacuumState::Running, partition, sample.server.valueOr({}));
        if (partition.sinceVacuum)
            latest = std::min(*partition.sinceVacuum, latest.value_or(Seconds::max()));
    }
    return latest ? say("last vacuum %1 ago", formatDuration(*latest)) : "no vacuum on record";
}

} // namespace qs
