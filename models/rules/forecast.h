#pragma once

#include "models/rules/rule.h"

namespace qs {

/// Where a backlog is heading.
struct Forecast {
    double growthPerSecond = 0;
    /// Empty if it will not drain.
    std::optional<Seconds> drainsIn;
    /// "It drains in 4 min." or "It will not drain: …".
    QString sentence;
};

/// Empty unless the depth is known, and either its trend or both of the queue's rates.
std::optional<Forecast> forecastOf(const RuleInput& input, const QueueStats& queue);

/// Completes a finding about a backlog: where it is heading, and what to do.
void addOutlook(Finding& finding, const RuleInput& input, const QueueStats& queue);

/// The backlog is shown to fall, and will be gone before anyone could act.
bool isCatchingUp(const RuleInput& input, const QueueStats& queue);

} // namespace qs
