#include "models/stores/sql/recurring/recurringjobreader.h"

#include "models/figures/format.h"
#include "models/stores/sql/dialect.h"

namespace qs {

static ScheduleFacts scheduleFactsOf(const DbRow& row)
{
    // No calendar reaches as far as a date that is plainly wrong.
    const auto age = [&](const char* column) {
        const auto seconds = row.seconds(column);
        return seconds && std::chrono::abs(*seconds) < 50 * 365 * 24h ? seconds : std::nullopt;
    };
    return {.job = {.name = row.text("name"),
                    .queue = row.text("queue"),
                    .expression = row.text("expression"),
                    .zone = row.text("zone"),
                    .scheduler = row.text("scheduler"),
                    .isDeclared = row.flag("declared"),
                    .sinceLastRun = age("since_run")},
            .isPaused = row.flag("paused"),
            .flavor = row.flag("fugit")       ? Cron::Flavor::Fugit
                      : row.flag("both_days") ? Cron::Flavor::BothDays
                                              : Cron::Flavor::CronParser,
            .sinceChange = age("since_change"),
            .kept = age("kept"),
            .waiting = age("waiting"),
            .note = row.text("note"),
            .pattern = {row.integer("runs"), age("usual_gap").value_or(0s), age("longest_gap").value_or(0s),
                        age("span").value_or(0s)}};
}

Query<RecurringJobReader::List> RecurringJobReader::listQuery(const QueueTable& table)
{
    const QString sql =
        fillSql(table.layout.status.scheduleList.text, {{"ready", table.layout.jobs.ready.orElse("true")}});
    Batch batch{{{sql}}};
    if (const char* forbidScans = sqlOf(table.dialect).forbidScans)
        batch.statements.insert(batch.statements.begin(), {sqlFile(forbidScans)});
    const auto parse = [sql, statement = batch.statements.size() - 1](const Reply& reply) {
        List list{.sql = sql, .serverTime = reply.serverTime > 0 ? Instant(Seconds(reply.serverTime)) : reply.at};
        for (const DbRow& row : reply.rows(statement)) {
            if (row.isNull("name"))
                list.whyPartial = row.text("note");
            else if (list.schedules.size() < RecurringJobs::mostRead)
                list.schedules.push_back(scheduleFactsOf(row));
            else
                list.whyPartial = say("only the first %1 schedules are read", RecurringJobs::mostRead);
        }
        return list;
    };
    return {batch, parse};
}

void RecurringJobReader::prepare(Round& round, const QueueTable& table, const Changes& changes)
{
    if (!table.layout.status.scheduleList)
        return;
    m_list.offer(
        round, changes, [&table] { return listQuery(table); },
        [this](List& list, const Reply& reply) {
            learnPatterns(list);
            // A schedule becomes late while nothing is written.
            if (!list.schedules.empty())
                m_list.expireAt(reply.at + 30s);
            m_list.shortestGap = list.schedules.empty() ? 30s : 10s;
        });
}

void RecurringJobReader::learnPatterns(List& list)
{
    QHash<QString, SeenRuns> kept;
    for (ScheduleFacts& facts : list.schedules) {
        if (!facts.job.expression.isEmpty() || !facts.job.sinceLastRun)
            continue;
        const Instant run = list.serverTime - *facts.job.sinceLastRun;
        SeenRuns& seen = kept[facts.job.name] = m_seenRuns.value(facts.job.name, {run, {.runs = 1}});
        if (const Seconds gap = run - seen.last; gap > 5s) {
            const RunPattern& before = seen.pattern;
            seen = {run,
                    {before.runs + 1, before.runs == 1 ? gap : std::min(before.usualGap, gap),
                     std::max(before.longestGap, gap), before.span + gap}};
        }
        if (seen.pattern.span > facts.pattern.span)
            facts.pattern = seen.pattern;
    }
    m_seenRuns = kept;
}

const Reading<RecurringJobs>& RecurringJobReader::judged(std::vector<PeriodicTask> schedulers, Instant schedulersAt)
{
    const Reading<List>& list = m_list.answer();
    if (!list.isKnown())
        return m_judged = Reading<RecurringJobs>::unavailable(list.reason());
    const Instant readAt = list->schedules.empty() ? m_list.trueAt() : list.readAt();
    if (std::exchange(m_schedulersAt, schedulersAt) == schedulersAt && m_judged.isKnown() &&
        m_judged.readAt() == readAt)
        return m_judged;

    QHash<QString, Instant> missingSince;
    for (PeriodicTask& task : schedulers) {
        if (!task.missing.isEmpty()) {
            missingSince[task.name] = m_missingSince.value(task.name, schedulersAt);
            task.silentFor = std::max(task.silentFor, schedulersAt - missingSince[task.name]);
        }
    }
    m_missingSince = missingSince;
    // The lateness that a silent scheduler proves is counted up to the earlier of the two readings.
    for (PeriodicTask& task : schedulers) {
        const Seconds newerBy = std::max<Seconds>(schedulersAt - list.readAt(), 0s);
        task.silentFor -= newerBy;
        task.allowed -= newerBy;
    }
    return m_judged = {{judgeSchedules(list->schedules, schedulers, list->serverTime), list->whyPartial, list->sql},
                       Quality::Exact,
                       readAt};
}

} // namespace qs
