#include "models/stores/postgres/actions/pgactionconnection.h"

#include "models/figures/clock.h"
#include "models/figures/format.h"
#include "models/plans/journal.h"
#include "models/stores/postgres/actions/indexsteps.h"
#include "models/stores/sql/sqllink.h"

#include <functional>
#include <span>

namespace qs {

static void dropTables(JournalEntry& run, const std::function<bool(const QString&)>& test)
{
    run.tables.removeIf(test);
    std::erase_if(run.undoSteps, [&](const Step& step) {
        return run.tables.isEmpty() || (!step.table.isEmpty() && test(step.table));
    });
}

/// The undo steps of every run since the last undo, the latest first.
static void planUndoFromJournal(const ActionContext& context, Plan& plan)
{
    const ActionId& id = plan.request.id;
    std::vector<JournalEntry> runs;
    bool everRun = false;
    for (const JournalEntry& entry : Journal().read(context.sample.server->identity)) {
        const ActionId ran = ActionId::parse(entry.action);
        if (ran.kind != id.kind)
            continue;
        everRun = everRun || entry.undoable;
        if (entry.undo && entry.result.status == Result::Done) {
            for (JournalEntry& run : runs)
                dropTables(run, [&](const QString& table) { return entry.tables.contains(table); });
        } else if (!entry.undo && (id.target.isEmpty() || entry.tables.contains(id.target))) {
            JournalEntry& run = *runs.insert(runs.begin(), entry);
            // Steps that do not say whose they are can only be undone together.
            if (!id.target.isEmpty() && !run.undoSteps.empty() && !run.undoSteps.front().table.isEmpty())
                dropTables(run, [&](const QString& table) { return table != id.target; });
        }
    }
    plan.summary = "Undo " + id.toString();
    plan.locks = concurrentLocks;
    plan.reversal = Reversal::Undoable;
    if (!everRun)
        plan.refuse(say("The journal has no run of %1 on this database that can be undone.", id.kind));
    for (const JournalEntry& run : runs) {
        for (const QString& table : run.tables) {
            if (!plan.tables.contains(table))
                requireOwnership(context, context.table(table), plan);
        }
        for (Step step : run.undoSteps) {
            step.done = false;
            if (!step.guard.isEmpty() && !context.holds(step.guard))
                plan.refuse(step.guardFailure);
            plan.steps.push_back(step);
        }
    }
}

/// The last free slot may still belong to the connection that made the plan, which takes a moment to end.
static PgConnection connectForAction(ConnectionSpec spec, bool willWrite)
{
    // A build may be silent for hours, so only the network can tell that the server is gone.
    for (const auto& [option, value] : {std::pair{"keepalives_idle", "4"},
                                        {"keepalives_interval", "2"},
                                        {"keepalives_count", "3"},
                                        {"tcp_user_timeout", "10000"}}) {
        if (!spec.options().contains(option))
            spec = spec.with(option, value);
    }
    // libpq gives no code for a refused connection. Before a write, the same settings have only just worked.
    for (const Seconds deadline = steadyNow() + (willWrite ? 2s : 0.1s);; sleepUnlessStopped({}, 200ms)) {
        try {
            return {spec, willWrite ? "queuescope action" : "queuescope"};
        } catch (const ConnectionError&) {
            if (steadyNow() > deadline)
                throw;
        }
    }
}

PgActionBackend::PgActionBackend(const ConnectionSpec& spec, const Config& config, bool willWrite)
    : m_spec(spec), m_config(config), m_connection(connectForAction(spec, willWrite)),
      m_session(SessionProbe::of(m_connection, spec))
{
    if (m_session.isOwn())
        m_connection.execute({sqlFile("actions/session_setup")}, SqlLink::silenceTimeout);
}

QString PgActionBackend::sessionRefusal() const
{
    if (m_session.kind == SessionProbe::Shared)
        return "This connection goes through a pooler that shares its server sessions, and an action needs one to "
               "itself. Give the source an action_url that is direct, or pooled in session mode.";
    return say("This connection goes through a proxy, and it takes a second connection to see whether that shares its "
               "server sessions: %1. Give the source a direct action_url.",
               m_session.whyUnknown);
}

const ActionContext& PgActionBackend::context()
{
    if (!m_context)
        m_context = std::make_unique<ActionContext>(ActionContext::survey(m_connection, m_config));
    return *m_context;
}

std::vector<ActionId> PgActionBackend::candidates()
{
    std::vector<ActionId> ids;
    for (const Action& action : allActions()) {
        for (const QString& target :
             action.runsOnAnyStore() ? QStringList() : action.targets(context(), {{action.kind}}))
            ids.push_back({action.kind, target});
    }
    return ids;
}

void PgActionBackend::checkConnection(Plan& plan)
{
    const DbRow facts = m_connection.read({sqlFile("actions/connection_facts")}).at(0);
    if (facts.flag("read_only"))
        plan.refuse("This role or database is read-only: default_transaction_read_only is on.");
    else if (m_session.kind == SessionProbe::Direct)
        plan.pass("The connection is direct.");
    else if (m_session.kind == SessionProbe::Reserved)
        plan.pass("The connection goes through a proxy, and has a server session to itself.");
    else if (m_session.kind == SessionProbe::Unknown && !actionFor(plan.request).needsOwnSession)
        plan.pass("The connection goes through a proxy, and this action leaves nothing on its session.");
    else
        plan.refuse(sessionRefusal());
}

void PgActionBackend::plan(Plan& plan)
{
    const ActionRequest& request = plan.request;
    const Action& action = actionFor(request);
    checkConnection(plan);
    if (request.undo && !action.plansOwnUndo) {
        planUndoFromJournal(context(), plan);
        return;
    }
    const QStringList targets =
        request.id.target.isEmpty() ? action.targets(context(), request) : QStringList{request.id.target};
    QStringList summaries;
    for (const QString& target : targets) {
        const size_t earlier = plan.undoSteps.size();
        action.plan(context(), target, plan);
        for (Step& step : std::span(plan.undoSteps).subspan(earlier)) {
            if (step.table.isEmpty())
                step.table = plan.tables.last();
        }
        summaries << plan.summary;
    }
    if (!targets.isEmpty())
        plan.summary = summaries.join("; ");
    plan.tables.removeDuplicates();
    plan.followUps.removeDuplicates();
}

/// A session that was killed may take a moment to let go.
void PgActionBackend::takeTurn(const std::stop_token& cancel)
{
    // On a shared session the lock would keep nobody out, and would outlast us.
    if (!m_session.isOwn())
        throw Error(sessionRefusal());
    for (const Seconds deadline = steadyNow() + 2s;;) {
        const DbRow row = m_connection.execute({sqlFile("actions/take_turn")}, SqlLink::silenceTimeout).at(0);
        if (row.flag("mine"))
            return;
        if (steadyNow() > deadline || !sleepUnlessStopped(cancel, 100ms))
            throw Error(say("Another action is already running on this database, as pid %1.", row.text("holder")));
    }
}

std::vector<Measurement> PgActionBackend::proof()
{
    // Before 15 the counters come by way of a collector, and may be half a second old.
    if (m_connection.serverVersion() < 150000) {
        sleepUnlessStopped({}, 1s);
        m_context.reset();
    }
    return m_proof->conclude(context());
}

void PgActionBackend::run(const Plan& plan, const std::stop_token& cancel, const ProgressSink& sink)
{
    const Action& action = actionFor(plan.request);
    const bool converges = action.converges && (!plan.request.undo || action.plansOwnUndo);
    StepRunner runner(m_connection, m_spec, cancel, sink);
    std::vector<Step> left = plan.pendingSteps();
    for (int round = 0; !left.empty(); ++round) {
        if (round == 3)
            throw Error(say("\"%1\" ran, but the server does not show it done.", left.front().title));
        runner.run(std::exchange(left, {}));
        m_context.reset();
        // A partition created meanwhile needs the same steps.
        for (const QString& table : converges ? plan.tables : QStringList()) {
            Plan rest{.request = plan.request};
            action.plan(context(), table, rest);
            if (const QString refusal = rest.refusal(); !refusal.isEmpty())
                throw Error(refusal);
            const auto pending = rest.pendingSteps();
            left.insert(left.end(), pending.begin(), pending.end());
        }
    }
}

} // namespace qs
