#pragma once

#include "models/figures/sample.h"
#include "models/plans/plan.h"

namespace qs {

/// Adds the step that ends this session or its query, whichever the plan's request is for.
void planMySqlKill(const Sample& sample, const QString& target, Plan& plan);

} // namespace qs
