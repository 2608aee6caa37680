#include "models/figures/format.h"
#include "models/stores/sql/operations/jobtask.h"
#include "models/stores/sql/search/jobscan.h"

namespace qs {

namespace {

class PauseQueue : public Task
{
public:
    explicit PauseQueue(JobContext& context) : m_context(context) {}

    void plan(Plan& plan) override
    {
        m_pauses = (m_context.operation == JobOperation::Pause) != plan.request.undo;
        const JobOperation wanted = m_pauses ? JobOperation::Pause : JobOperation::Resume;
        plan.summary = (m_pauses ? "Pause " : "Resume ") + m_context.filter.queue;
        if (m_context.filter.queue.isEmpty())
            throw Error(say("Name the queue, as in %1:emails.", plan.request.id.kind));
        const auto [jobs, queue] = findQueue();
        const OperationSql operation(*jobs, wanted);
        const OperationDescription& description = operation.description;
        if (!description.whyUnavailable.isEmpty())
            throw Error(description.whyUnavailable);

        m_statements.clear();
        for (const QString& statement : description.statements)
            m_statements << operation.filled(statement, queue);
        m_isDone = {say("SELECT %1 AS done", operation.filled(description.done.orElse({}), queue))};
        plan.steps.push_back({.title = plan.summary, .sql = m_statements.join(";\n"), .done = isDone()});
        plan.pass(
            plan.steps.back().done ? say(m_pauses ? "%1 is paused already." : "%1 is not paused.", queue)
            : m_pauses
                ? QString(
                      "Running jobs finish, and new ones can still be added. Workers take none until it is resumed.")
                : QString("Workers will take its jobs again."));
        if (!description.note.isEmpty())
            plan.warn(description.note);
        plan.tables << jobs->table.mainTable;
        plan.locks = "One row of the library's settings, for a moment.";
        plan.reversal = Reversal::Undoable;
    }

    void run(const Plan& plan, const std::stop_token& cancel, const ProgressSink& sink) override
    {
        BatchRunner(m_context.link, {plan.summary, 1}, cancel, [](const Progress&) {
        }).run(1, 1, [&](qsizetype, qsizetype) {
            sink({.stepCount = 1, .step = plan.summary});
            m_context.execute(m_statements);
            return JobTally();
        });
        m_tookEffect = isDone();
        if (!m_tookEffect)
            throw Error("Its statements ran, but the database does not show it in effect.");
    }

    void addOutcome(Result& result) const override
    {
        if (m_tookEffect)
            result.proof.push_back(
                {m_context.filter.queue, m_pauses ? "not paused" : "paused", m_pauses ? "paused" : "not paused"});
    }

private:
    bool isDone() const { return m_context.session.read(m_isDone).at(0).flag("done"); }

    bool hasQueue(const JobTable& jobs, const QString& queue) const
    {
        if (const SqlPart& list = jobs.table.layout.status.queueList) {
            const DbRows rows = m_context.session.tryRead({list.text}).rows;
            if (std::ranges::any_of(rows, [&](const DbRow& row) { return row.text("name") == queue; }))
                return true;
        }
        std::stop_source found;
        const JobScan scan{.statement =
                               [](const JobSql&, const RowRange& range) {
                                   return say("SELECT 1 FROM %1 WHERE %2 LIMIT 1", range.from, range.where);
                               },
                           .take =
                               [&](const JobSql&, const Reply& reply) {
                                   if (!reply.rows().empty())
                                       found.request_stop();
                               },
                           .timeLimit = 3s};
        scan.run(m_context.session, {jobs}, {.queue = queue}, found.get_token());
        return found.stop_requested();
    }

    std::pair<const JobTable*, QString> findQueue() const
    {
        std::map<QString, std::pair<const JobTable*, QString>> found;
        for (const JobTable& jobs : m_context.tables) {
            for (const QString& name : JobSql(jobs).queuesNamed(m_context.filter).value_or(QStringList())) {
                if (!jobs.isArchive && hasQueue(jobs, name))
                    found.try_emplace(jobs.table.mainTable + '.' + name, &jobs, name);
            }
        }
        if (found.empty())
            throw Error(say("No queue named %1 was found.", m_context.filter.queue));
        if (found.size() > 1) {
            throw Error(say("%1 have that name. Give it with its table, as in %2.",
                            formatCount(std::ssize(found), "queue"), found.begin()->first));
        }
        return found.begin()->second;
    }

    JobContext& m_context;
    bool m_pauses = false;
    bool m_tookEffect = false;
    QStringList m_statements;
    Statement m_isDone;
};

} // namespace

std::unique_ptr<Task> pauseQueueTask(JobContext& context)
{
    return std::make_unique<PauseQueue>(context);
}

} // namespace qs
