#include "models/presenters/schedules.h"

#include "models/figures/json.h"
#include "models/rules/periodictasks.h"

namespace qs {

namespace {

Cell timeFromNow(Seconds in, const QString& suffix = {})
{
    return {say(in < 0s ? "%1 ago" : "in %1", formatDuration(std::chrono::abs(in))) + suffix, in.count()};
}

QString scheduleStateName(RecurringJob::State state)
{
    const char* const names[]{"active", "overdue", "stopped", "paused", "unknown"};
    return names[state];
}

Row boringnodeScheduleRow(const TableStats& table, const Schedule& schedule)
{
    const QString doubt = schedule.zoneUnknown ? ", if it was written in UTC" : "";
    return {table.name + '/' + schedule.id,
            {schedule.paused        ? Cell(Health::Info, "paused")
             : schedule.isOverdue() ? Cell(Health::Warning, "overdue")
                                    : Cell(Health::Healthy, "active"),
             schedule.id, table.system, "", "", schedule.nextRunIn ? timeFromNow(*schedule.nextRunIn, doubt) : "none",
             ""}};
}

QString howOftenItRuns(const RecurringJob& job)
{
    if (job.expression.isEmpty())
        return job.usualGap ? "about every " + formatDuration(*job.usualGap) : "?";
    return oneLine(job.zone.isEmpty() ? job.expression : say("%1 (%2)", job.expression, job.zone));
}

Row recurringJobRow(const TableStats& table, const RecurringJob& job, Seconds readAgo)
{
    const Health healths[]{Health::Healthy, Health::Warning, Health::Info, Health::Info, Health::Unknown};
    QStringList notes{job.why};
    if (job.lateBy)
        notes.prepend(formatDuration(*job.lateBy) + " late");
    if (const TaskState scheduler = stateOfTask(table, job.scheduler); scheduler.isDown)
        notes << scheduler.text;
    notes.removeAll(QString());
    const Seconds nextIn = job.nextRunIn.value_or(0s) - readAgo;
    return {say("%1/%2/%3", table.name, job.name, job.expression),
            {Cell(healths[job.state], scheduleStateName(job.state)), oneLine(job.name), table.system,
             howOftenItRuns(job), job.sinceLastRun ? timeFromNow(-*job.sinceLastRun - readAgo) : "not on record",
             !job.nextRunIn ? Cell()
             : nextIn > 0s  ? timeFromNow(nextIn)
                            : Cell("now", 0),
             notes.join("; ")}};
}

QJsonObject recurringJobJson(const RecurringJob& job)
{
    return {{"id", job.name},
            {"paused", job.state == RecurringJob::Paused},
            {"overdue", job.state == RecurringJob::Unknown ? QJsonValue() : job.state == RecurringJob::Late},
            {"next_run_in_seconds", orNull(job.nextRunIn)},
            {"state", scheduleStateName(job.state)},
            {"why", orNull(job.why)},
            {"queue", orNull(job.queue)},
            {"expression", orNull(job.expression)},
            {"zone", orNull(job.zone)},
            {"since_last_run_seconds", orNull(job.sinceLastRun)},
            {"usual_gap_seconds", orNull(job.usualGap)},
            {"late_seconds", orNull(job.lateBy)}};
}

} // namespace

Table scheduleTable(const Sample& sample)
{
    Table table{{"State", "Schedule", "System", "Runs", "Last run", "Next run", "Note"}, {}, "No schedules"};
    std::vector<std::pair<QString, QString>> tablesAndNames;
    QHash<QString, int> namesakes;
    const auto add = [&](const TableStats& stats, const QString& name, Row row) {
        table.rows.push_back(std::move(row));
        tablesAndNames.emplace_back(stats.name, name);
        ++namesakes[name];
    };
    for (const TableStats& stats : sample.tables) {
        for (const Schedule& schedule : stats.schema.valueOr({}).boringnode.value_or(BoringnodeState()).schedules)
            add(stats, schedule.id, boringnodeScheduleRow(stats, schedule));
        const Seconds readAgo = std::max<Seconds>(sample.at - stats.recurringJobs.readAt(), 0s);
        for (const RecurringJob& job : stats.recurringJobs.valueOr({}).jobs)
            add(stats, job.name, recurringJobRow(stats, job, readAgo));
    }
    // The plan says why, where a system's schedules cannot be run.
    for (size_t i = 0; i < table.rows.size(); ++i) {
        const auto& [owner, name] = tablesAndNames[i];
        table.rows[i].offers = {{{"run-schedule", namesakes[name] > 1 ? owner + '.' + name : name}}};
    }
    std::stable_partition(table.rows.begin(), table.rows.end(),
                          [](const Row& row) { return row.cells.front().health == Health::Warning; });
    return table;
}

QJsonValue schedulesJson(const TableStats& table)
{
    if (table.recurringJobs.isKnown())
        return arrayOf(table.recurringJobs->jobs, recurringJobJson);
    const auto boringnode = table.schema.valueOr({}).boringnode;
    if (!boringnode)
        return {};
    QJsonArray all;
    for (const Schedule& schedule : boringnode->schedules) {
        all << QJsonObject{{"id", schedule.id},
                           {"paused", schedule.paused},
                           {"overdue", schedule.isOverdue()},
                           {"next_run_in_seconds", orNull(schedule.zoneUnknown ? std::nullopt : schedule.nextRunIn)}};
    }
    return all;
}

} // namespace qs
