#include "models/stores/sql/operations/jobactions.h"

#include "models/figures/format.h"
#include "models/stores/sql/operations/jobtask.h"
#include "models/stores/sql/sqlactionconnection.h"

namespace qs {

namespace {

QString singleJobKind(JobOperation operation)
{
    return ActionId::parse(singleJobAction(operation, {}, {})).kind;
}

JobOperation operationOfKind(const QString& kind)
{
    auto operation = JobOperation::Retry;
    while (operation < JobOperation::Resume && actionKindOf(operation) != kind && singleJobKind(operation) != kind)
        operation = static_cast<JobOperation>(static_cast<int>(operation) + 1);
    return operation;
}

JobFilter filterOfRequest(const ActionRequest& request, JobOperation operation)
{
    JobFilter filter = request.jobs.value_or(JobFilter());
    const QString& target = request.id.target;
    if (request.id.kind == singleJobKind(operation)) {
        filter.id = target.section('@', 0, 0);
        filter.queue = target.section('@', 1);
        if (filter.id.isEmpty())
            throw Error(say("Name the job, as in %1.", singleJobAction(operation, "17", "emails")));
    } else if (!target.isEmpty()) {
        filter.queue = target;
    } else if (!request.jobs && !request.undo) {
        throw Error(say("Name the queue, as in %1:emails, or use `queuescope jobs` with a filter.", request.id.kind));
    }
    return filter;
}

std::optional<double> rateOfRequest(const ActionRequest& request)
{
    if (!request.settings.contains("rate"))
        return std::nullopt;
    const double rate = request.settings["rate"].toDouble();
    if (!(rate >= 0.01 && rate <= 1e6))
        throw Error("The rate is a number of jobs a second, from 0.01 to 1000000.");
    return rate;
}

/// Which task it is depends on the request.
class JobOperationTask : public Task
{
public:
    explicit JobOperationTask(SqlActionConnection& connection) : m_connection(connection) {}

    void plan(Plan& plan) override
    {
        const ActionRequest& request = plan.request;
        const JobOperation operation = operationOfKind(request.id.kind);
        StoreSession& session = m_connection.session();
        SqlLink& link = m_connection.link();
        m_context = std::make_unique<JobContext>(
            JobContext{session, link, session.ask(jobTablesQuery(link.dialect(), m_connection.setup.config.systems)),
                       UndoStore(m_connection.server().identity, m_connection.serverCopy()), operation,
                       filterOfRequest(request, operation), rateOfRequest(request), m_connection.setup.stopPlanning});
        if (m_context->tables.empty())
            throw Error("No queue was found in this database.");
        const bool takesEdits =
            operation == JobOperation::Retry || operation == JobOperation::RunNow || operation == JobOperation::Clone;
        if (!request.edits.empty() && !takesEdits)
            throw Error("A payload can be edited only for a retry, a run-now or a clone.");
        m_task = operation >= JobOperation::Pause ? pauseQueueTask(*m_context)
                 : request.undo                   ? undoJobsTask(*m_context)
                                                  : changeJobsTask(*m_context);
        m_task->plan(plan);
        for (const QString& table : plan.tables)
            m_connection.requireKnownSchema(table, plan);
    }

    void run(const Plan& plan, const std::stop_token& cancel, const ProgressSink& sink) override
    {
        m_task->run(plan, cancel, sink);
    }

    void addOutcome(Result& result) const override { m_task->addOutcome(result); }

private:
    SqlActionConnection& m_connection;
    std::unique_ptr<JobContext> m_context;
    std::unique_ptr<Task> m_task;
};

} // namespace

std::vector<Action> jobActions()
{
    std::vector<Action> actions;
    for (int i = 0; i < jobOperationNames.size(); ++i) {
        const auto operation = static_cast<JobOperation>(i);
        const bool isOfQueue = operation >= JobOperation::Pause;
        // Row locks keep two of them apart, and a slow retry must not hold up an index build.
        Action action{.kind = actionKindOf(operation),
                      .settings = isOfQueue ? QStringList() : QStringList{"rate"},
                      .stage = Action::Upgrade,
                      .isExclusive = false,
                      .start = startsTask<JobOperationTask, SqlActionConnection>()};
        actions.push_back(action);
        if (!isOfQueue) {
            action.kind = singleJobKind(operation);
            action.settings.clear();
            actions.push_back(action);
        }
    }
    return actions;
}

} // namespace qs
