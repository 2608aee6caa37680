#pragma once

#include "models/plans/plan.h"
#include "models/plans/progress.h"
#include "models/stores/postgres/actions/stepobserver.h"

namespace qs {

/// Runs steps on one connection, reports their progress, and cleans up after a cancel.
class StepRunner
{
public:
    StepRunner(PgConnection& connection, const ConnectionSpec& spec, std::stop_token cancel, ProgressSink sink);

    /// Throws a Cancellation, or the Error that stopped it.
    void run(const std::vector<Step>& steps);

private:
    void runStep(const Step& step);
    bool claim(const Step& step);
    void runBriefly(const Step& step);
    void runPatiently(const Step& step);
    void dropLeftovers(const Step& step);
    void pause(Seconds length);
    void observe();
    bool holds(const QString& condition);

    PgConnection& m_connection;
    StepObserver m_observer;
    std::stop_token m_cancel;
    ProgressSink m_sink;
    Progress m_progress;
    /// Clean-up after a cancel must not itself be cancelled.
    bool m_cleaningUp = false;
};

} // namespace qs
