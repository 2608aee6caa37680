#include "models/actions/fixer.h"

#include "models/actions/journal.h"
#include "models/actions/proof.h"
#include "models/sample/format.h"

#include <QUuid>

namespace qs {

namespace {

constexpr auto actionApplication = "queuescope action";

/// The undo steps of every run since the last undo, the latest first.
void planUndoFromJournal(const Scene& scene, Plan& plan)
{
    const ActionId& id = plan.request.id;
    std::vector<JournalEntry> runs;
    bool everRun = false;
    for (const JournalEntry& entry : Journal().read(scene.sample.server->identity)) {
        const ActionId ran = ActionId::parse(entry.action);
        if (ran.kind != id.kind)
            continue;
        everRun = everRun || entry.undoable;
        if (entry.undo && entry.result.status == Result::Done) {
            std::erase_if(runs, [&](const JournalEntry& run) {
                return std::all_of(run.tables.begin(), run.tables.end(),
                                   [&](auto& table) { return entry.tables.contains(table); });
            });
        } else if (!entry.undo && (id.target.isEmpty() || entry.tables.contains(id.target))) {
            runs.insert(runs.begin(), entry);
        }
    }
    plan.summary = "Undo " + id.toString();
    plan.locks = "SHARE UPDATE EXCLUSIVE on each table in turn, which blocks no reader and no writer.";
    plan.reversal = Reversal::Undoable;
    if (!everRun)
        plan.refuse(say("The journal has no run of %1 on this database that can be undone.", id.kind));
    for (const JournalEntry& run : runs) {
        for (const QString& table : run.tables) {
            if (!plan.tables.contains(table))
                requireOwnership(scene, scene.table(table), plan);
        }
        for (Step step : run.undoSteps) {
            step.done = false;
            if (!step.guard.isEmpty() && !scene.holds(step.guard))
                plan.refuse(step.guardFailure);
            plan.steps.push_back(step);
        }
    }
}

/// A session that was killed may take a moment to let go.
void takeTurn(PgConnection& connection, const std::stop_token& cancel)
{
    for (const Seconds deadline = steadyNow() + 2s;;) {
        const PgRow row = connection.execute({sqlFile("actions/take_turn")}).at(0);
        if (row.flag("mine"))
            return;
        if (steadyNow() > deadline || !sleepUnlessStopped(cancel, 100ms))
            throw Error(say("Another action is already running on this database, as pid %1.", row.text("holder")));
    }
}

bool onlyHasStepsOf(const Plan& plan, const Plan& confirmed)
{
    const auto pending = plan.pendingSteps();
    return std::all_of(pending.begin(), pending.end(), [&](const Step& step) {
        return std::any_of(confirmed.steps.begin(), confirmed.steps.end(),
                           [&](const Step& seen) { return seen.sql == step.sql; });
    });
}

} // namespace

ConnectionSpec Fixer::specFor(const ActionRequest& request) const
{
    const QString role = request.settings.value("role");
    return role.isEmpty() ? m_spec : m_spec.with("user", role);
}

std::vector<Plan> Fixer::applicable() const
{
    PgConnection connection(m_spec, "queuescope");
    const Scene scene = Scene::survey(connection, m_config);
    std::vector<Plan> plans;
    for (const Action& action : allActions()) {
        for (const QString& target : action.targets(scene, {{action.kind}})) {
            Plan plan = planIn(scene, {{action.kind, target}});
            if (!plan.pendingSteps().empty())
                plans.push_back(std::move(plan));
        }
    }
    return plans;
}

Plan Fixer::plan(const ActionRequest& request) const
{
    PgConnection connection(specFor(request), "queuescope");
    return planIn(Scene::survey(connection, m_config), request);
}

Plan Fixer::planIn(const Scene& scene, const ActionRequest& request) const
{
    const Action& action = actionFor(request);
    const ServerInfo& server = scene.sample.server.value();
    Plan plan{.request = request, .summary = request.id.toString(), .database = server.database};
    const PgRow facts = scene.connection.read({sqlFile("actions/connection_facts")}).at(0);
    if (m_readOnly)
        plan.refuse("This source is read-only: its config has read_only = true.");
    else if (server.isStandby)
        plan.refuse("This server is a standby; run it on the primary.");
    else if (facts.flag("read_only"))
        plan.refuse("This role or database is read-only: default_transaction_read_only is on.");
    else if (facts.integer("pid") != scene.connection.backendPid())
        plan.refuse(
            "This connection goes through a pooler; an action needs a direct one. Give the source an action_url.");
    else
        plan.pass("The server is a primary, and the connection is direct.");

    try {
        if (request.undo && !action.plansOwnUndo) {
            planUndoFromJournal(scene, plan);
            return plan;
        }
        const QStringList targets =
            request.id.target.isEmpty() ? action.targets(scene, request) : QStringList{request.id.target};
        QStringList summaries;
        for (const QString& target : targets) {
            action.plan(scene, target, plan);
            summaries << plan.summary;
        }
        if (!targets.isEmpty())
            plan.summary = summaries.join("; ");
        plan.tables.removeDuplicates();
    } catch (const ConnectionError&) {
        throw;
    } catch (const Error& error) {
        plan.refuse(error.message());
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
    try {
        if (const QString refusal = confirmed.refusal(); !refusal.isEmpty())
            throw Error(refusal);
        PgConnection connection(specFor(request), actionApplication);
        connection.execute({sqlFile("actions/session_setup")});
        if (actionFor(request).isExclusive)
            takeTurn(connection, cancel);
        const Scene scene = Scene::survey(connection, m_config);
        const Plan plan = planIn(scene, request);
        if (const QString refusal = plan.refusal(); !refusal.isEmpty())
            throw Error(refusal);
        if (plan.pendingSteps().empty())
            return {Result::NothingToDo, "Nothing to do."};
        if (!onlyHasStepsOf(plan, confirmed))
            throw Error("The database has changed since this plan was made. Look at the new plan.");

        const Proof proof(scene, plan);
        entry = {entry.run,
                 clockNow(),
                 scene.sample.server->identity,
                 entry.action,
                 entry.undo,
                 plan.summary,
                 plan.tables,
                 plan.pendingSteps(),
                 plan.undoSteps,
                 plan.reversal == Reversal::Undoable};
        Journal().append(entry);
        journalled = true;
        runToTheEnd(connection, plan, cancel, sink);
        result = {Result::Done, say("Done in %1.", formatDuration(clockNow() - entry.at))};
        result.proof = proof.conclude(Scene::survey(connection, m_config));
    } catch (const Cancellation&) {
        result = {Result::Cancelled, "Cancelled. The queue goes on working, and running it again finishes the job."};
    } catch (const Error& error) {
        if (result.status == Result::Done)
            result.message += " The proof could not be measured: " + error.message();
        else if (journalled)
            result = {Result::Failed, "Failed: " + error.message() + " Running it again resumes it."};
        else
            result = {Result::Refused, "Refused: " + error.message()};
    }
    result.took = steadyNow() - started;
    try {
        if (journalled)
            Journal().append(entry);
    } catch (const Error& error) {
        result.message += " But " + error.message();
    }
    return result;
}

void Fixer::runToTheEnd(PgConnection& connection, const Plan& plan, const std::stop_token& cancel,
                        const ProgressSink& sink) const
{
    const Action& action = actionFor(plan.request);
    StepRunner runner(connection, specFor(plan.request), cancel, sink);
    runner.run(plan.pendingSteps());
    if (!action.converges || (plan.request.undo && !action.plansOwnUndo))
        return;
    // A partition created meanwhile needs the same steps.
    for (int round = 0;; ++round) {
        std::vector<Step> left;

        const Scene scene = Scene::survey(connection, m_config);
        for (const QString& table : plan.tables) {
            const Plan rest = planIn(scene, {{action.kind, table}, plan.request.undo, plan.request.settings});
            if (const QString refusal = rest.refusal(); !refusal.isEmpty())
                throw Error(refusal);
            const auto pending = rest.pendingSteps();
            left.insert(left.end(), pending.begin(), pending.end());
        }
        if (left.empty())
            return;
        if (round == 2)
            throw Error(say("\"%1\" ran, but the server does not show it done.", left.front().title));
        runner.run(left);
    }
}

} // namespace qs
