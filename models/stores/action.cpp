#include "models/stores/action.h"

namespace qs {

void Task::planTargets(Plan& plan, const std::function<void(const QString& target)>& planOne)
{
    const QString& named = plan.request.id.target;
    QStringList summaries;
    QStringList wanted = named.isEmpty() ? targets(plan.request) : QStringList{named};
    // On a busy server, another table may have come to qualify while the user read the plan.
    wanted.removeIf([&](const QString& target) { return plan.targets && !plan.targets->contains(target); });
    plan.targets = wanted;
    for (const QString& target : std::as_const(wanted)) {
        planOne(target);
        summaries << plan.summary;
    }
    if (!summaries.isEmpty())
        plan.summary = summaries.join("; ");
    plan.tables.removeDuplicates();
    plan.followUps.removeDuplicates();
}

std::vector<Measurement> compared(std::vector<Measurement> before, const std::vector<Measurement>& after)
{
    for (Measurement& each : before) {
        const auto same = std::ranges::find(after, each.what, &Measurement::what);
        each.after = same == after.end() ? "unknown" : same->before;
        each.afterValue = same == after.end() ? std::nullopt : same->beforeValue;
    }
    return before;
}

} // namespace qs
