#include "models/figures/clock.h"
#include "models/figures/format.h"
#include "models/plans/journal.h"
#include "models/stores/postgres/actions/indexsteps.h"
#include "models/stores/postgres/actions/pgactionconnection.h"
#include "models/stores/postgres/actions/proof.h"
#include "models/stores/postgres/actions/steprunner.h"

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

namespace {

class PgTask : public Task
{
public:
    PgTask(PgActionConnection& connection, PgAction action) : m_connection(connection), m_action(std::move(action)) {}

    QStringList targets(const ActionRequest& request) override { return m_action.targets(context(), request); }

    void plan(Plan& plan) override
    {
        if (plan.request.undo && !m_action.plansOwnUndo)
            return planUndoFromJournal(context(), plan);
        planTargets(plan, [&](const QString& target) {
            const size_t earlier = plan.undoSteps.size();
            m_action.plan(context(), target, plan);
            for (Step& step : std::span(plan.undoSteps).subspan(earlier)) {
                if (step.table.isEmpty())
                    step.table = plan.tables.last();
            }
        });
    }

    void measureBefore(const Plan& plan) override { m_proof = std::make_unique<Proof>(context(), plan); }

    void run(const Plan& plan, const std::stop_token& cancel, const ProgressSink& sink) override
    {
        const bool converges = m_action.converges && (!plan.request.undo || m_action.plansOwnUndo);
        StepRunner runner(m_connection.session(), m_connection.spec(), cancel, sink);
        std::vector<Step> left = plan.pendingSteps();
        for (int round = 0; !left.empty(); ++round) {
            if (round == 3)
                throw Error(say("\"%1\" ran, but the server does not show it done.", left.front().title));
            runner.run(std::exchange(left, {}));
            m_connection.forgetContext();
            // A partition created meanwhile needs the same steps.
            for (const QString& table : converges ? plan.tables : QStringList()) {
                Plan rest{.request = plan.request};
                m_action.plan(context(), table, rest);
                if (const QString refusal = rest.refusal(); !refusal.isEmpty())
                    throw Error(refusal);
                std::ranges::copy(rest.pendingSteps(), std::back_inserter(left));
            }
        }
    }

    std::vector<Measurement> proof() override
    {
        // Before 15 the counters come by way of a collector, and may be half a second old.
        if (m_connection.session().serverVersion() < 150000) {
            sleepUnlessStopped({}, 1s);
            m_connection.forgetContext();
        }
        return m_proof->conclude(context());
    }

private:
    const ActionContext& context() const { return m_connection.context(); }

    PgActionConnection& m_connection;
    PgAction m_action;
    std::unique_ptr<Proof> m_proof;
};

} // namespace

Action PgAction::at(Action::Stage stage) const
{
    return {kind, settings, stage, isExclusive, needsOwnSession, false, startsTask<PgTask, PgActionConnection>(*this)};
}

} // namespace qs
