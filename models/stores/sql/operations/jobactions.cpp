#include "models/stores/sql/operations/jobactions.h"

#include "models/figures/format.h"
#include "models/jobs/jobfiltering.h"
#include "models/stores/postgres/actions/pgactionconnection.h"
#include "models/stores/sql/operations/jobtask.h"
#include "models/stores/sql/sqlreader.h"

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

class JobBackend : public ActionBackend
{
public:
    JobBackend(const Place& place, const Config& config, bool willWrite) : m_place(place), m_config(config)
    {
        const auto access = willWrite ? SqlLink::Act : SqlLink::Watch;
        const auto* endpoint = std::get_if<Endpoint>(&place);
        if (!endpoint) {
            m_postgres = std::make_unique<PgActionBackend>(std::get<ConnectionSpec>(place), config, willWrite);
            m_link = linkTo(m_postgres->connection(), access);
            return;
        }
        if (endpoint->kind == Endpoint::Redis)
            throw Error(whyNoOperationsInRedis);
        m_session = sessionTo(*endpoint);
        m_link = linkTo(*endpoint, access);
        m_session->setOnAnswer([this] { m_link->keepAlive(); });
    }

    ServerInfo server() override
    {
        return m_postgres ? m_postgres->server()
                          : describeSqlStore(m_link->queryFile("server").at(0), std::get<Endpoint>(m_place));
    }

    ServerCopy serverCopy() override { return ServerCopy::read(*m_link, route->address()); }

    void plan(Plan& plan) override
    {
        if (m_postgres)
            m_postgres->checkConnection(plan);
        const ActionRequest& request = plan.request;
        const JobOperation operation = operationOfKind(request.id.kind);
        StoreSession& session = m_postgres ? m_postgres->connection() : *m_session;
        m_context = std::make_unique<JobContext>(
            JobContext{session, *m_link, session.ask(jobTablesQuery(m_link->dialect(), m_config.systems)),
                       UndoStore(server().identity, serverCopy()), operation, filterOfRequest(request, operation),
                       rateOfRequest(request), stopPlanning});
        if (m_context->tables.empty())
            throw Error("No queue was found in this database.");
        m_task = operation >= JobOperation::Pause ? pauseQueueTask(*m_context)
                 : request.undo                   ? undoJobsTask(*m_context)
                                                  : changeJobsTask(*m_context);
        m_task->plan(plan);
        for (const QString& table : m_postgres ? plan.tables : QStringList()) {
            if (const TableStats* stats = m_postgres->context().sample.table(table))
                requireKnownSchema(*stats, plan);
        }
    }

    void run(const Plan& plan, const std::stop_token& cancel, const ProgressSink& sink) override
    {
        m_task->run(plan, cancel, sink);
    }
    void addOutcome(Result& result) const override { m_task->addOutcome(result); }

    // These actions are unlisted and share the database, and their proof is part of their outcome.
    std::vector<ActionId> candidates() override { return {}; }
    void takeTurn(const std::stop_token& /*cancel*/) override {}
    void measureBefore(const Plan& /*plan*/) override {}
    std::vector<Measurement> proof() override { return {}; }

private:
    Place m_place;
    const Config& m_config;
    std::unique_ptr<PgActionBackend> m_postgres;
    std::unique_ptr<StoreSession> m_session;
    std::unique_ptr<SqlLink> m_link;
    std::unique_ptr<JobContext> m_context;
    std::unique_ptr<JobTask> m_task;
};

std::unique_ptr<ActionBackend> openJobBackend(const Place& place, const Config& config, bool willWrite)
{
    return std::make_unique<JobBackend>(place, config, willWrite);
}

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
                      .isExclusive = false,
                      .openBackend = openJobBackend,
                      .isUnlisted = true};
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
