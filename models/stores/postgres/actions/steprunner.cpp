#include "models/stores/postgres/actions/steprunner.h"

#include "models/figures/clock.h"
#include "models/figures/format.h"
#include "models/stores/pacedquery.h"
#include "models/text/sqltext.h"

#include <QScopeGuard>
#include <QScopedValueRollback>

namespace qs {

namespace {

/// A build takes as long as it takes; the observer's own deadline notices a server that has gone.
constexpr Seconds unlimited = 24h * 365;
constexpr Seconds longestLockHunt = 2min;

} // namespace

StepRunner::StepRunner(PgConnection& connection, const ConnectionSpec& spec, std::stop_token cancel, ProgressSink sink)
    : m_connection(connection), m_observer(connection, spec), m_cancel(std::move(cancel)), m_sink(std::move(sink))
{
}

void StepRunner::run(const std::vector<Step>& steps)
{
    m_connection.setWhileWaiting([this] { observe(); });
    const auto unhook = qScopeGuard([&] { m_connection.setWhileWaiting({}); });
    m_progress.stepCount += static_cast<int>(steps.size());
    for (const Step& step : steps) {
        m_progress = {m_progress.stepsDone, m_progress.stepCount, step.title};
        m_sink(m_progress);
        pause(0s);
        try {
            runStep(step);
        } catch (const SqlError& error) {
            // The cancel may land on a guard or a claim.
            if (error.isCancelled() && m_cancel.stop_requested())
                throw Cancellation();
            throw;
        }
        ++m_progress.stepsDone;
    }
}

void StepRunner::runStep(const Step& step)
{
    if (!step.guard.isEmpty() && !holds(step.guard))
        throw Error(step.guardFailure);
    const bool claims = !step.claim.take.isEmpty();
    if (claims)
        m_connection.execute({"SET ROLE " + step.claim.role});
    if (!claims || claim(step)) {
        try {
            step.mode == Step::Brief ? runBriefly(step) : runPatiently(step);
        } catch (const SqlError& error) {
            m_cleaningUp = true;
            if (claims)
                m_connection.execute({step.claim.fail, {error.message()}});
            m_connection.execute({"SET lock_timeout = '1500ms'"});
            // If whatever held the build up holds this up too, the next run clears it.
            attempt([&] { return (dropLeftovers(step), true); });
            if (error.isCancelled() && m_cancel.stop_requested())
                throw Cancellation();
            throw Error(say("\"%1\" failed: %2.", step.title, error.message()));
        }
        if (claims) {
            const QScopedValueRollback finishing(m_cleaningUp, true);
            m_connection.execute({step.claim.complete});
        }
    }
    if (claims)
        m_connection.execute({"RESET ROLE"});
    for (const Seconds deadline = steadyNow() + 30s; !step.awaits.isEmpty() && !holds(step.awaits); pause(50ms)) {
        if (steadyNow() > deadline)
            throw Error(say("\"%1\" has had no effect after 30 s.", step.title));
    }
}

/// Returns false if someone else has done it meanwhile.
bool StepRunner::claim(const Step& step)
{
    while (true) {
        const QString state = m_connection.execute({step.claim.take}).at(0).text("state");
        if (state != u"wait")
            return state == u"mine";
        m_progress.waitingFor = "a command that the library itself has claimed; an abandoned claim lapses after 5 min";
        m_sink(m_progress);
        pause(500ms);
    }
}

void StepRunner::runBriefly(const Step& step)
{
    const Seconds deadline = steadyNow() + longestLockHunt;
    for (Seconds backOff = 200ms;; backOff = std::min<Seconds>(backOff * 1.5, 2s)) {
        try {
            m_connection.execute({say("BEGIN; SET LOCAL lock_timeout = '150ms';\n%1;\nCOMMIT", step.sql)}, unlimited);
            return;
        } catch (const SqlError& error) {
            m_connection.execute({"ROLLBACK"});
            if (!error.isLockTimeout() && !error.isDeadlock())
                throw;
            if (steadyNow() > deadline)
                throw Error(say("\"%1\" could not get its locks in 2 min; it waited for %2.", step.title,
                                m_progress.waitingFor));
        }
        pause(backOff);
    }
}

void StepRunner::runPatiently(const Step& step)
{
    dropLeftovers(step);
    m_connection.executeOne({step.sql}, unlimited);
}

void StepRunner::dropLeftovers(const Step& step)
{
    if (step.builds.isEmpty() && step.rebuilds.isEmpty())
        return;
    for (const DbRow& row : m_connection.execute({sqlFile("actions/invalid_indexes"), {step.builds, step.rebuilds}}))
        m_connection.execute({"DROP INDEX CONCURRENTLY IF EXISTS " + row.text("name")}, unlimited);
}

void StepRunner::pause(Seconds length)
{
    if (!sleepUnlessStopped(m_cancel, length))
        throw Cancellation();
}

void StepRunner::observe()
{
    if (m_cancel.stop_requested() && !m_cleaningUp)
        m_observer.cancelStatement();
    const DbRows rows = m_observer.progress();
    if (!m_observer.isConnected()) {
        m_progress.phase = "no second connection is free to show its progress";
        m_sink(m_progress);
    }
    for (const DbRow& row : rows) {
        m_progress.phase = row.text("phase");
        m_progress.fraction = row.number("fraction");
        m_progress.waitingFor = row.text("waiting_for");
        m_sink(m_progress);
    }
}

bool StepRunner::holds(const QString& condition)
{
    return m_connection.execute({say("SELECT (%1) AS holds", condition)}).at(0).flag("holds");
}

} // namespace qs
