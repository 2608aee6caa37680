#include "models/stores/sql/recurring/runschedule.h"

#include "models/figures/format.h"
#include "models/plans/journal.h"
#include "models/stores/sql/discovery.h"
#include "models/stores/sql/operations/batchrunner.h"
#include "models/stores/sql/sqlactionconnection.h"
#include "models/text/sqltext.h"

#include <algorithm>

namespace qs {

namespace {

/// The job takes the id of the journal's run, so it can be found again even if its commit got no answer.
class RunSchedule : public Task
{
public:
    explicit RunSchedule(SqlActionConnection& connection) : m_connection(connection), m_link(connection.link()) {}

    void plan(Plan& plan) override
    {
        if (plan.request.id.target.isEmpty())
            throw Error("Name the schedule, as in run-schedule:nightly-report.");
        m_tables =
            m_connection.session().ask(discoveryQuery(m_link.dialect(), m_connection.setup.config.systems)).tables;
        plan.request.undo ? planUndo(plan) : planRun(plan);
        if (m_table) {
            plan.tables << m_table->name;
            m_connection.requireKnownSchema(m_table->name, plan);
        }
        plan.locks = "Only the job's own row.";
    }

    void run(const Plan& plan, const std::stop_token& cancel, const ProgressSink& sink) override
    {
        BatchRunner runner(m_link, {plan.summary, 1}, cancel, [](const Progress&) {});
        runner.run(1, 1, [&](qsizetype, qsizetype) {
            sink({.stepCount = 1, .step = plan.summary});
            plan.request.undo ? dequeue() : enqueue(plan.run);
            return JobTally{.changed = 1};
        });
        if (runner.tally().changed == 0)
            throw Error("Its job would break a unique key of another job, so nothing was changed.");
        const QString what = say("Job %1", m_job);
        m_proof = {plan.request.undo ? Measurement{what, "waiting", "removed"}
                                     : Measurement{what, "none", "ready in " + m_queue}};
    }

    std::vector<Measurement> proof() override { return m_proof; }

private:
    const ScheduleRunning& sql() const { return m_table->layout.scheduleRun; }

    /// It is split first, so that no value can end a statement.
    QStringList statements(const SqlPart& script, const QString& id) const
    {
        const SqlPieces pieces{{"name", m_link.literal(m_name)},
                               {"queue", m_link.literal(m_queue)},
                               {"id", m_link.literal(id)},
                               {"job", m_link.literal(m_job)}};
        QStringList filled;
        for (const QString& statement : script.text.split(";\n"))
            filled << fillSql(statement, pieces);
        return filled;
    }

    /// The id that the library knows a run's job by; empty once it has started or is gone.
    QString waitingJob(const QString& run, const char* lock = "") const
    {
        return m_link.value(statements(sql().waitingJob, run).front() + lock);
    }

    DbRow findSchedule(const QString& target)
    {
        std::vector<std::tuple<const QueueTable*, QString, DbRow>> found;
        QStringList remarks;
        for (const QueueTable& table : m_tables) {
            const SqlPart& find = table.layout.scheduleRun.find;
            if (!find && table.layout.status.scheduleList) {
                remarks << say("%1 keeps what a schedule enqueues in the application's code, so its schedules cannot "
                               "be run from here. Enqueue a copy of an earlier job instead.",
                               table.system);
            }
            QStringList names = find ? QStringList{target} : QStringList();
            if (find && target.startsWith(table.name + '.'))
                names << target.mid(table.name.size() + 1);
            for (const QString& name : names) {
                try {
                    for (const DbRow& row :
                         m_connection.session().read({fillSql(find.text, {{"name", m_link.literal(name)}})}))
                        found.emplace_back(&table, name, row);
                } catch (const SqlError& error) {
                    if (error.kind() != ErrorKind::NoSuchTable)
                        throw;
                    remarks << say("The schedules of %1 were not found: %2.", table.name, error.message());
                }
            }
        }
        remarks.removeDuplicates();
        if (found.empty())
            throw Error(say("No schedule named %1 can be run here. %2", target, remarks.join(' ')).trimmed());
        const auto& [table, name, row] = found.front();
        if (found.size() > 1) {
            throw Error(say("%1 have that name. Give it with its table, as in %2.%3.",
                            formatCount(std::ssize(found), "schedule"), table->name, name));
        }
        m_table = table;
        m_name = name;
        return row;
    }

    /// The runs of this action that are on record, the latest first.
    std::vector<JournalEntry> earlierRuns(const Plan& plan) const
    {
        std::vector<JournalEntry> runs = Journal().read(m_connection.server().identity);
        std::erase_if(runs,
                      [&](const JournalEntry& each) { return each.undo || each.action != plan.request.id.toString(); });
        std::ranges::reverse(runs);
        return runs;
    }

    void planRun(Plan& plan)
    {
        plan.summary = say("Run the schedule %1 now", plan.request.id.target);
        const DbRow schedule = findSchedule(plan.request.id.target);
        if (const QString refusal = schedule.text("refusal"); !refusal.isEmpty())
            throw Error(refusal);
        m_queue = schedule.text("queue");
        const std::vector<JournalEntry> earlier = earlierRuns(plan);
        const QString waiting = earlier.empty() ? QString() : waitingJob(earlier.front().run);
        plan.steps.push_back({.title = say("Enqueue one job in %1", m_queue),
                              .sql = statements(sql().enqueue, "the id of this run").join(";\n"),
                              .done = !waiting.isEmpty()});
        plan.reversal = Reversal::Undoable;
        if (!waiting.isEmpty())
            return plan.pass(say("Job %1, which was enqueued this way before, is still waiting.", waiting));
        plan.pass("The schedule is not changed, so no regular run is dropped or repeated.");
        plan.pass("The undo removes the job, until a worker has started it.");
        if (const QString note = schedule.text("note"); !note.isEmpty())
            plan.warn(note);
        if (!earlier.empty() && earlier.front().result.status != Result::Done) {
            plan.warn(say("The last attempt, at %1, did not report its end. If it enqueued its job, that has started.",
                          formatClock(earlier.front().at)));
        }
    }

    void planUndo(Plan& plan)
    {
        plan.summary = say("Remove the job that was enqueued for the schedule %1", plan.request.id.target);
        const std::vector<JournalEntry> earlier = earlierRuns(plan);
        if (earlier.empty())
            return plan.pass("The journal has no run of that schedule.");
        const JournalEntry& last = earlier.front();
        const auto table = std::ranges::find(m_tables, last.tables.value(0), &QueueTable::name);
        if (table == m_tables.end() || !table->layout.scheduleRun.find)
            throw Error(say("%1 is no longer a queue table.", last.tables.value(0)));
        m_table = &*table;
        m_undoneRun = last.run;
        m_job = waitingJob(last.run);
        if (m_job.isEmpty())
            throw Error(
                say("The job of %1 no longer waits: it has started, or has been removed.", formatClock(last.at)));
        plan.steps.push_back(
            {.title = say("Remove job %1", m_job), .sql = statements(sql().dequeue, last.run).join(";\n")});
        plan.pass("No worker has started it.");
    }

    void enqueue(const QString& run)
    {
        for (const QString& statement : statements(sql().enqueue, run))
            m_link.query(statement);
        m_job = waitingJob(run);
        if (m_job.isEmpty())
            throw Error("The schedule changed in the meantime, so no job was enqueued.");
    }

    void dequeue()
    {
        if (waitingJob(m_undoneRun, m_link.sql().lockRows).isEmpty())
            throw Error("A worker has just taken the job, so it stays.");
        for (const QString& statement : statements(sql().dequeue, m_undoneRun))
            m_link.query(statement);
    }

    SqlActionConnection& m_connection;
    SqlLink& m_link;
    std::vector<QueueTable> m_tables;
    const QueueTable* m_table = nullptr;
    QString m_name;
    QString m_queue;
    QString m_job;
    QString m_undoneRun;
    std::vector<Measurement> m_proof;
};

} // namespace

Action runScheduleAction()
{
    return {.kind = "run-schedule",
            .stage = Action::Upgrade,
            .isExclusive = false,
            .start = startsTask<RunSchedule, SqlActionConnection>()};
}

} // namespace qs
