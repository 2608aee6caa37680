#include "models/rules/periodictasks.h"
#include "models/rules/rule.h"

namespace qs {

namespace {

using Schedules = std::vector<const RecurringJob*>;

QString howToStart(const QString& system, const QString& task)
{
    static const QHash<QString, QString> steps{
        {"pg-boss/cron", "Start a pg-boss instance with `schedule: true`, which is the default."},
        {"pg-boss/supervisor", "Start a pg-boss instance with `supervise: true`, which is the default."},
        {"solid-queue/scheduler", "Start `bin/jobs` without --skip-recurring or SOLID_QUEUE_SKIP_RECURRING, and check "
                                  "that config/recurring.yml has tasks for this environment."},
        {"solid-queue/dispatcher", "Start `bin/jobs` with a dispatcher in config/queue.yml."},
        {"good-job/cron", "Start a GoodJob process with --enable-cron or GOOD_JOB_ENABLE_CRON=true."},
        {"oban", "Check that the node which leads Oban runs its plugins. Give `peer: false` to nodes that run none."},
        {"river", "Check that a River client is started and becomes the leader. Every client that can lead needs the "
                  "same periodic jobs."},
        {"graphile-worker", "Start a worker with the crontab. A worker that runs with --once schedules nothing."},
        {"procrastinate", "Start a Procrastinate worker that imports the periodic tasks."},
        {"boringnode", "Start a worker: workers also run the schedules."}};
    return steps.value(system + '/' + task,
                       steps.value(system, "Start a process that has scheduling and supervision switched on."));
}

Finding silentTask(const RuleInput& input, const TableStats& table, const PeriodicTask& task)
{
    QString summary = say("%1's %2 has not run for %3", table.system, task.name, formatDuration(task.silentFor));
    // Where a library elects a leader, that does all its periodic work.
    for (const QString& name : {task.name, QString("leader")}) {
        if (const TaskState state = stateOfTask(table, name); state.isMissing || (state.isDown && name != task.name))
            summary += "; " + state.text;
    }
    return {.subject = {task.name, table.name},
            .summary = summary,
            .cause = "No process is doing the library's periodic work, so jobs that it should create, release or "
                     "rescue never appear. The queue can look empty and healthy meanwhile.",
            .nextStep = howToStart(table.system, task.name),
            .evidence = {{"which", task.name},
                         {"silent", task.silentFor},
                         {"since", formatClock(input.sample().at - task.silentFor)}},
            .sql = input.history.sqlOf(table.name).periodicTasks};
}

std::vector<Finding> silentTasks(const RuleInput& input, const TableStats& table)
{
    std::vector<Finding> findings;
    std::map<QString, size_t> findingOf;
    for (const PeriodicTask& task : table.periodicTasks.valueOr({})) {
        if (!task.isSilent() || task.onlyExplains)
            continue;
        if (findingOf.try_emplace(task.name, findings.size()).second)
            findings.push_back(silentTask(input, table, task));
        if (!task.queue.isEmpty())
            findings[findingOf[task.name]].delays.push_back({table.system, table.name, task.queue});
    }
    // The others name their silent leader.
    if (findings.size() > 1)
        std::erase_if(findings, [](const Finding& each) { return each.subject.name == u"leader"; });
    return findings;
}

/// Speaks of the first schedule, and lists them all.
Finding aboutSchedules(const TableStats& table, const Schedules& schedules, const QString& subject)
{
    const RecurringJob& first = *schedules.front();
    QStringList names;
    for (const RecurringJob* job : schedules)
        names << job->name;
    Finding finding{.subject = {subject, table.name},
                    .nextStep = howToStart(table.system, first.scheduler),
                    .evidence = {{"schedule", first.name}, {"schedules", names.mid(0, 20)}},
                    .sql = table.recurringJobs->sql + ';'};
    if (first.lateBy)
        finding.evidence.emplace_back("late", *first.lateBy);
    if (first.sinceLastRun)
        finding.evidence.emplace_back("since_last_run", *first.sinceLastRun);
    if (first.usualGap)
        finding.evidence.emplace_back("usual_gap", *first.usualGap);
    if (!first.expression.isEmpty())
        finding.evidence.emplace_back("expression", first.expression);
    return finding;
}

QString howLate(const Schedules& schedules)
{
    const RecurringJob& first = *schedules.front();
    const QString late = say("%1 is %2 late", first.name, formatLongDuration(first.lateBy.value_or(0s)));
    const auto others = static_cast<qint64>(schedules.size()) - 1;
    return others == 0
               ? late
               : say("%1, and so %2 %3", late, others == 1 ? "is" : "are", formatCount(others, "other schedule"));
}

Finding lateSchedules(const TableStats& table, const Schedules& late)
{
    const RecurringJob& first = *late.front();
    const TaskState scheduler = stateOfTask(table, first.scheduler);
    Finding finding = aboutSchedules(table, late, scheduler.isDown ? first.scheduler : "schedules");
    const QString known = scheduler.isDown || first.why.isEmpty() ? scheduler.text : first.why;
    finding.summary = known.isEmpty() ? howLate(late) : howLate(late) + "; " + known;
    finding.cause =
        scheduler.isDown ? "No process creates the scheduled jobs. The queues can look empty and healthy meanwhile."
        : !first.why.isEmpty() ? "The scheduler runs, but this schedule's jobs are not created."
        : scheduler.isKnown ? "The cause was not found. The scheduler runs now, but it may have been down when the run "
                              "was due, or may not have this schedule."
                            : "The cause was not found. The database does not show whether a scheduler runs.";
    if (!scheduler.isDown && first.isDeclared) {
        finding.nextStep = say("Enqueue the missed run of %1 by hand if it is needed. If the next run is missed too, "
                               "look for an error about it in the log of the process that schedules.",
                               first.name);
    } else if (!first.isDeclared) {
        finding.nextStep += " If the schedule was removed on purpose, switch this alert off for its name.";
    }
    return finding;
}

Finding stoppedSchedules(const TableStats& table, const Schedules& stopped)
{
    Finding finding = aboutSchedules(table, stopped, "stopped schedules");
    finding.severity = Severity::Info;
    finding.summary = howLate(stopped) + "; " + stopped.front()->why;
    finding.cause = "The database does not show whether this is on purpose.";
    finding.nextStep = say("If %1 should still run, check that the application has it, and look for an error about it "
                           "in the log of the process that schedules.",
                           stopped.front()->name);
    return finding;
}

/// Nothing is shown to be late, and nothing is shown to run.
std::optional<Finding> idleSchedules(const TableStats& table, Schedules active)
{
    const auto since = [](const RecurringJob* job) { return job->sinceLastRun.value_or(Seconds::max()); };
    std::stable_sort(active.begin(), active.end(), [&](auto* a, auto* b) { return since(a) < since(b); });
    const RecurringJob& latest = *active.front();
    const TaskState scheduler = stateOfTask(table, latest.scheduler);
    Finding finding = aboutSchedules(table, active, "idle schedules");
    finding.severity = Severity::Info;
    if (latest.isDeclared && scheduler.isDown) {
        finding.summary = say("%1 will not run; %2", latest.name, scheduler.text);
        finding.cause = "No run is shown to be missed yet, but no process creates the scheduled jobs.";
    } else if (!latest.isDeclared && latest.state == RecurringJob::Unknown &&
               (latest.usualGap || latest.sinceLastRun > Seconds(25h))) {
        finding.summary =
            say("no schedule has run for %1; the last was %2", formatLongDuration(since(&latest)), latest.name);
        finding.summary += scheduler.isDown ? "; " + scheduler.text : "";
        finding.cause = say("Whether that is too long is not known, because %1.", latest.why);
    } else {
        return std::nullopt;
    }
    return finding;
}

void addScheduleFindings(const RuleInput& input, const TableStats& table, std::vector<Finding>& findings)
{
    Schedules late;
    Schedules stopped;
    Schedules active;
    for (const RecurringJob& job : table.recurringJobs->jobs) {
        if (job.state == RecurringJob::Paused || !input.settings.forQueue(job.name).enabled)
            continue;
        active.push_back(&job);
        if (job.state == RecurringJob::Late)
            late.push_back(&job);
        else if (job.state == RecurringJob::Stopped && job.lateBy < Seconds(7 * 24h))
            stopped.push_back(&job);
    }
    for (Schedules* list : {&late, &stopped})
        std::stable_sort(list->begin(), list->end(), [](auto* a, auto* b) { return a->lateBy > b->lateBy; });
    const auto findingOf = [&](const QString& subject) {
        return std::find_if(findings.begin(), findings.end(), [&](auto& each) { return each.subject.name == subject; });
    };

    if (!late.empty()) {
        Finding finding = lateSchedules(table, late);
        // A silent scheduler and its late schedules are one alert.
        if (const auto same = findingOf(finding.subject.name); same != findings.end()) {
            finding.evidence.insert(finding.evidence.begin(), same->evidence.begin(), same->evidence.end());
            finding.delays = same->delays;
            findings.erase(same);
        }
        findings.insert(findings.begin(), std::move(finding));
    } else if (!active.empty() && findingOf(active.front()->scheduler) == findings.end()) {
        if (auto idle = idleSchedules(table, active))
            findings.push_back(std::move(*idle));
    }
    if (!stopped.empty())
        findings.push_back(stoppedSchedules(table, stopped));
}

void noteUnknownSchedules(const RuleInput& input, const TableStats& table, Outcome& outcome)
{
    const auto unknown = [&](const QString& subject, const QString& why) {
        outcome.unknown.push_back({subject, table.name});
        outcome.whyUnknown = why;
    };
    const auto allUnknown = [&](const QString& why) {
        unknown("schedules", why);
        for (const Subject& subject : input.open.keys()) {
            if (subject.table == table.name)
                outcome.unknown.push_back(subject);
        }
    };
    if (!table.periodicTasks.isKnown() || table.periodicTasks.isLowerBound()) {
        const QString why = table.error.isEmpty() ? table.periodicTasks.reason() : table.error;
        allUnknown(say("The periodic work of %1 could not be read%2.", table.name, why.isEmpty() ? "" : ": " + why));
    }
    if (table.recurringJobs.quality() == Quality::NotApplicable)
        return;
    if (const QString why = whySlowReadingIsUnknown(table.recurringJobs, input.sample().at); !why.isEmpty())
        return allUnknown(say("The schedules of %1 are not known: %2.", table.name, why));
    if (!table.recurringJobs->whyPartial.isEmpty())
        unknown("other schedules", say("%1 may have more schedules: %2.", table.name, table.recurringJobs->whyPartial));
    if (!table.recurringJobs->whyPartial.isEmpty() && table.recurringJobs->jobs.size() >= RecurringJobs::mostRead)
        outcome.blindSpots.push_back({.what = "some schedules of " + table.name,
                                      .why = table.recurringJobs->whyPartial,
                                      .prevents = "schedule-overdue"});
    for (const RecurringJob& job : table.recurringJobs->jobs) {
        if (job.state != RecurringJob::Unknown || !input.settings.forQueue(job.name).enabled)
            continue;
        unknown("schedule " + job.name, say("Whether %1 is late is not known: %2.", job.name, job.why));
        outcome.isSuspect = outcome.isSuspect || (!job.usualGap && job.sinceLastRun > Seconds(1h));
    }
}

Outcome judgeRecurringWork(const RuleInput& input)
{
    Outcome outcome;
    bool hasAny = false;
    for (const TableStats& table : input.sample().tables) {
        std::vector<Finding> findings = silentTasks(input, table);
        if (table.recurringJobs.isKnown() && whySlowReadingIsUnknown(table.recurringJobs, input.sample().at).isEmpty())
            addScheduleFindings(input, table, findings);
        std::move(findings.begin(), findings.end(), std::back_inserter(outcome.firing));
        noteUnknownSchedules(input, table, outcome);
        hasAny = hasAny || table.recurringJobs.quality() != Quality::NotApplicable ||
                 !input.history.sqlOf(table.name).periodicTasks.isEmpty() ||
                 (table.periodicTasks.isKnown() && !table.periodicTasks->empty()) ||
                 (table.schema.isKnown() && table.schema->boringnode);
    }
    if (!hasAny && outcome.unknown.empty())
        outcome.whyNotApplicable = "No queue system here stores schedules or periodic work.";
    return outcome;
}

} // namespace

Rule scheduleOverdueRule()
{
    return {.id = "schedule-overdue",
            .defaults = {.limits = {.hold = 2s}, .allowsQueueOverrides = true},
            .judge = judgeRecurringWork,
            .scope = RuleScope::Jobs,
            .check = {"No schedule is late, and the libraries' periodic work runs."}};
}

} // namespace qs
