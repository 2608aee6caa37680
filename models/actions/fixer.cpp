#include "models/actions/fixer.h"

#include "models/figures/clock.h"
#include "models/figures/format.h"
#include "models/libraries/libraries.h"
#include "models/plans/journal.h"
#include "models/stores/sql/sqlactionconnection.h"
#include "models/stores/sql/undo/undostore.h"
#include "models/text/secrets.h"
#include "models/threads/failures.h"

#include <QUuid>

namespace qs {

static bool onlyHasStepsOf(const Plan& plan, const Plan& confirmed)
{
    const auto pending = plan.pendingSteps();
    return std::all_of(pending.begin(), pending.end(), [&](const Step& step) {
        return std::any_of(confirmed.steps.begin(), confirmed.steps.end(),
                           [&](const Step& seen) { return seen.sql == step.sql; });
    });
}

std::unique_ptr<ActionConnection> Fixer::open(const QString& role, bool willWrite, const std::stop_token& stop) const
{
    const Place place = role.isEmpty() ? m_place : withUser(m_place, role);
    // The source's password is not another role's.
    const bool hasOwnPassword = !role.isEmpty() || !passwordOf(place).isEmpty();
    const auto route = std::make_shared<Route>(
        place, hasOwnPassword ? Access{.ssh = m_access.ssh, .sshOptions = m_access.sshOptions} : m_access);
    const Driver& driver = driverOf(place);
    if (driver.recover && !m_readOnly)
        driver.recover(place);
    return driver.connectForAction(route->open(), {m_config, libraryHooks(), targetsBlamedIn, willWrite, stop, route});
}

std::vector<Plan> Fixer::applicable() const
{
    std::vector<Plan> plans;
    const auto connection = open({}, false);
    for (const Action& action : actionsOn(driverOf(m_place))) {
        for (const QString& target : action.start(*connection)->targets({{action.kind}})) {
            Plan plan{{{action.kind, target}}};
            planOn(*connection, plan);
            if (action.isListedWithoutSteps || !plan.pendingSteps().empty())
                plans.push_back(std::move(plan));
        }
    }
    return plans;
}

Plan Fixer::plan(const ActionRequest& request, const std::stop_token& stop) const
{
    actionFor(request);
    const auto connection = open(request.settings.value("role"), false, stop);
    Plan plan{request};
    planOn(*connection, plan);
    checkJournal(plan);
    return plan;
}

UndoStore Fixer::jobRuns() const
{
    actionFor({{actionKindOf(JobOperation::Delete)}}, driverOf(m_place));
    const auto connection = open({}, false);
    return {connection->server().identity, dynamic_cast<SqlActionConnection&>(*connection).serverCopy()};
}

std::unique_ptr<Task> Fixer::planOn(ActionConnection& connection, Plan& plan) const
{
    const ServerInfo server = connection.server();
    plan.summary = plan.request.id.toString();
    plan.database = server.database;
    if (m_readOnly)
        plan.refuse("This source is read-only: its config has read_only = true.");
    else if (!m_identity.isEmpty() && m_identity != server.identity)
        plan.refuse("Your own connection leads to another database than the one that serve watches under this name.");
    else if (server.isStandby)
        plan.refuse("This server is a standby; run it on the primary.");
    std::unique_ptr<Task> task;
    try {
        const Action action = actionFor(plan.request, driverOf(m_place));
        connection.check(action, plan);
        task = action.start(connection);
        task->plan(plan);
    } catch (const ConnectionError&) {
        throw;
    } catch (const Error& error) {
        plan.refuse(maskSecrets(error.message()));
    }
    return task;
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
    std::unique_ptr<ActionConnection> connection;
    std::unique_ptr<Task> task;
    const auto work = [&] {
        if (const QString refusal = confirmed.refusal(); !refusal.isEmpty())
            throw Error(refusal);
        connection = open(request.settings.value("role"), true);
        if (actionFor(request, driverOf(m_place)).isExclusive)
            connection->takeTurn(cancel);
        Plan plan{.request = request, .selection = confirmed.selection, .targets = confirmed.targets};
        task = planOn(*connection, plan);
        plan.run = entry.run;
        if (const QString refusal = plan.refusal(); !refusal.isEmpty())
            throw Error(refusal);
        if (plan.pendingSteps().empty()) {
            result = {Result::NothingToDo, "Nothing to do."};
            return;
        }
        if (!onlyHasStepsOf(plan, confirmed))
            throw Error("The database has changed since this plan was made. Look at the new plan.");

        task->measureBefore(plan);
        entry = {entry.run,
                 clockNow(),
                 connection->server().identity,
                 entry.action,
                 entry.undo,
                 plan.summary,
                 plan.tables,
                 plan.pendingSteps(),
                 plan.undoSteps,
                 plan.reversal == Reversal::Undoable};
        entry.queue = request.jobs.value_or(JobFilter()).queue;
        Journal().append(entry);
        journalled = true;
        task->run(plan, cancel, sink);
        result = {Result::Done, say("Done in %1.", formatDuration(clockNow() - entry.at))};
        result.leftToYou = plan.leftToYou;
        result.followUps = plan.followUps;
        result.proof = task->proof();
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
        task->addOutcome(result);
    }
    if (const auto unwritten = journalled ? failureOf([&] { Journal().append(entry); }) : std::nullopt)
        result.message += " But " + *unwritten;
    return result;
}

} // namespace qs
