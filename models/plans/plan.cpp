#include "models/plans/plan.h"

#include <algorithm>

namespace qs {

QString Plan::refusal() const
{
    QStringList reasons;
    for (const Check& check : checks) {
        if (check.result == Check::Refused)
            reasons << check.text;
    }
    return reasons.join(' ');
}

std::vector<Step> Plan::pendingSteps() const
{
    std::vector<Step> pending;
    std::copy_if(steps.begin(), steps.end(), std::back_inserter(pending), [](const Step& step) { return !step.done; });
    return pending;
}

void Plan::note(Check::Result result, const QString& text)
{
    if (std::none_of(checks.begin(), checks.end(), [&](const Check& check) { return check.text == text; }))
        checks.push_back({result, text});
}

QString statusName(Result::Status status)
{
    static const QStringList names{"started", "done", "nothing-to-do", "refused", "failed", "cancelled"};
    return names[status];
}

} // namespace qs
