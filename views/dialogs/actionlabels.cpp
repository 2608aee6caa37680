#include "views/dialogs/actionlabels.h"

#include "models/actions/action.h"
#include "models/figures/format.h"

namespace qs {

QString actionLabel(const ActionRequest& request)
{
    const int session = request.id.target.toInt();
    if (session != 0 && (request.id.kind == u"terminate-session" || request.id.kind == u"cancel-query"))
        return say(request.id.kind == u"cancel-query" ? "Cancel query of %1" : "End session %1", session);
    return actionTitle(request);
}

QString actionLabel(const Plan& plan)
{
    if (plan.jobs.value_or(0) == 0)
        return actionLabel(plan.request);
    const QString jobs = formatCount(*plan.jobs, "job");
    if (plan.request.undo)
        return "Undo for " + jobs;
    // The summary goes on with the filter.
    const QString lead = plan.summary.section(": ", 0, 0);
    return lead.contains(jobs) ? lead : say("%1 (%2)", actionLabel(plan.request), jobs);
}

bool isDestructive(const ActionRequest& request)
{
    static const QStringList verbs{"delete", "cancel", "terminate", "drop"};
    return !request.undo && verbs.contains(request.id.kind.section('-', 0, 0));
}

bool isDestructive(const Plan& plan)
{
    return isDestructive(plan.request) || plan.reversal == Reversal::Irreversible;
}

} // namespace qs
