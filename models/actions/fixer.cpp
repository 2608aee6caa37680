#include "models/actions/fixer.h"

#include "models/figures/clock.h"
#include "models/figures/format.h"
#include "models/plans/journal.h"
#include "models/stores/mysql/mysqlactions.h"
#include "models/stores/postgres/actions/pgactionconnection.h"
#include "models/stores/sql/undo/undostore.h"
#include "models/stores/sqlite/sqlitelink.h"
#include "models/text/secrets.h"
#include "models/threads/failures.h"

#include <QUuid>

#include <algorithm>

namespace qs {

static bool onlyHasStepsOf(const Plan& plan, const Plan& confirmed)
{
    const auto pending = plan.pendingSteps();
    return std::all_of(pending.begin(), pending.end(), [&](const Step& step) {
        return std::any_of(confirmed.steps.begin(), confirmed.steps.end(),
                           [&](const Step& seen) { return seen.sql == step.sql; });
    });
}

static std::unique_ptr<ActionBackend> openPgBackend(const Place& place, const Config& config, bool willWrite)
{
    return std::make_unique<PgActionBackend>(std::get<ConnectionSpec>(place), config, willWrite);
}

static bool isOnMySql(const Place& place)
{
    const auto* endpoint = std::get_if<Endpoint>(&place);
    return endpoint && endpoint->kind == Endpoint::MySql;
}

/// The backends that work on this kind of store, in the order of their actions.
static std::vector<OpenBackend> backendsFor(const Place& place)
{
    std::vector<OpenBackend> backends;
    if (std::holds_alternative<ConnectionSpec>(place))
        backends.push_back(openPgBackend);
    else if (isOnMySql(place))
        backends.push_back(openMySqlBackend);
    for (const Action& action : allActions()) {
        if (action.openBackend && !action.isUnlisted &&
            std::find(backends.begin(), backends.end(), action.openBackend) == backends.end())
            backends.push_back(action.openBackend);
    }
    return backends;
}

/// An action for PostgreSQL gets some backend on other stores too, so that its refusal can name the database.
static OpenBackend backendFor(const Place& place, const ActionRequest& request)
{
    const OpenBackend own = actionFor(request).openBackend;
    return own ? own : backendsFor(place).front();
}

std::unique_ptr<ActionBackend> Fixer::open(OpenBackend openBackend, const QString& role, bool willWrite) const
{
    Place place = m_place;
    Access access = m_access;
    if (auto* endpoint = std::get_if<Endpoint>(&place); endpoint && !role.isEmpty())
        endpoint->url.setUserName(role, QUrl::DecodedMode);
    else if (!role.isEmpty())
        place = std::get<ConnectionSpec>(place).with("user", role);
    // The source's password is not another role's.
    if (!role.isEmpty() || !passwordOf(place).isEmpty())
        access = {.ssh = access.ssh, .sshOptions = access.sshOptions};

    if (const auto* endpoint = std::get_if<Endpoint>(&place);
        endpoint && endpoint->kind == Endpoint::Sqlite && !m_readOnly)
        recoverSqliteFile(endpoint->database);

    auto route = std::make_unique<Route>(place, access);
    auto backend = openBackend(route->open(), m_config, willWrite);
    backend->route = std::move(route);
    return backend;
}

std::vector<Plan> Fixer::applicable() const
{
    std::vector<Plan> plans;
    for (const OpenBackend openBackend : backendsFor(m_place)) {
        const auto backend = open(openBackend, {}, false);
        for (const ActionId& id : backend->candidates()) {
            // One that waits for a setting has no steps yet, and applies all the same.
            if (Plan plan = planOn(*backend, {id}); openBackend != openPgBackend || !plan.pendingSteps().empty())
                plans.push_back(std::move(plan));
        }
    }
    return plans;
}

Plan Fixer::plan(const ActionRequest& request, const std::stop_token& stop) const
{
    const auto backend = open(backendFor(m_place, request), request.settings.value("role"), false);
    backend->stopPlanning = stop;
    Plan plan = planOn(*backend, request);
    checkJournal(plan);
    return plan;
}

UndoStore Fixer::jobRuns() const
{
    const auto backend = open(backendFor(m_place, {{actionKindOf(JobOperation::Delete)}}), {}, false);
    return {backend->server().identity, backend->serverCopy()};
}

Plan Fixer::planOn(ActionBackend& backend, const ActionRequest& request, std::shared_ptr<JobSelection> selection) const
{
    const ServerInfo server = backend.server();
    Plan plan{.request = request,
              .summary = request.id.toString(),
              .database = server.database,
              .selection = std::move(selection)};
    if (m_readOnly)
        plan.refuse("This source is read-only: its config has read_only = true.");
    else if (!m_identity.isEmpty() && m_identity != server.identity)
        plan.refuse("Your own connection leads to another database than the one that serve watches under this name.");
    else if (server.isStandby)
        plan.refuse("This server is a standby; run it on the primary.");
    try {
        const Action& action = actionFor(request);
        if (std::holds_alternative<Endpoint>(m_place) && !action.runsOnAnyStore() &&
            !(action.runsOnMySql && isOnMySql(m_place)))
            throw Error(say("%1 is for PostgreSQL%2 only.", action.kind, action.runsOnMySql ? " and MySQL" : ""));
        backend.plan(plan);
    } catch (const ConnectionError&) {
        throw;
    } catch (const Error& error) {
        plan.refuse(maskSecrets(error.message()));
    }
    return plan;
}

Result Fixer::apply(const Plan& confirmed, const std::stop_token& cancel, const ProgressSink& sink) const
{
    const Seconds started = steadyNow();
    const ActionRequest& request = confirmed.request;
    JournalEntry entry{.run = QUuid::createUuid().toString(QUuid::WithoutBraces),
                       .action = request.id.toString(),
                       .undo = request.undo};
    Result& result = entry.result;
    bool journalled = false;
    std::unique_ptr<ActionBackend> backend;
    const auto work = [&] {
        if (const QString refusal = confirmed.refusal(); !refusal.isEmpty())
            throw Error(refusal);
        backend = open(backendFor(m_place, request), request.settings.value("role"), true);
        if (actionFor(request).isExclusive)
            backend->takeTurn(cancel);
        Plan plan = planOn(*backend, request, confirmed.selection);
        plan.run = entry.run;
        if (const QString refusal = plan.refusal(); !refusal.isEmpty())
            throw Error(refusal);
        if (plan.pendingSteps().empty()) {
            result = {Result::NothingToDo, "Nothing to do."};
            return;
        }
        if (!onlyHasStepsOf(plan, confirmed))
            throw Error("The database has changed since this plan was made. Look at the new plan.");

        backend->measureBefore(plan);
        entry = {
            entry.run,    clockNow(),  backend->server().identity, entry.action,   entry.undo,
            plan.summary, plan.tables, plan.pendingSteps(),        plan.undoSteps, plan.reversal == Reversal::Undoable};
        Journal().append(entry);
        journalled = true;
        backend->run(plan, cancel, sink);
        result = {Result::Done, say("Done in %1.", formatDuration(clockNow() - entry.at))};
        result.leftToYou = plan.leftToYou;
        result.followUps = plan.followUps;
        result.proof = backend->proof();
    };
    const std::optional<QString> failure = failureOf([&] {
        try {
            work();
        } catch (const Cancellation&) {
            result = {Result::Cancelled,
                      "Cancelled. The queue goes on working, and running it again finishes the job."};
        }
    });
    if (failure) {
        // A server's error can quote a row.
        const QString why = maskSecrets(failure->trimmed());
        if (result.status == Result::Done)
            result.message += " The proof could not be measured: " + why;
        else if (journalled)
            result = {Result::Failed,
                      say("Failed: %1%2 Running it again resumes it.", why, why.endsWith('.') ? "" : ".")};
        else
            result = {Result::Refused, "Refused: " + why};
    }
    result.took = steadyNow() - started;
    if (journalled) {
        result.run = entry.run;
        backend->addOutcome(result);
    }
    if (const auto unwritten = journalled ? failureOf([&] { Journal().append(entry); }) : std::nullopt)
        result.message += " But " + *unwritten;
    return result;
}

} // namespace qs
