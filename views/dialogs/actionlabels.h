#pragma once

#include "models/plans/plan.h"

namespace qs {

/// For a button: "End session 4711".
QString actionLabel(const ActionRequest& request);
/// With what the plan has found: "Delete 2,048 jobs".
QString actionLabel(const Plan& plan);
/// It ends, cancels or deletes something; or its plan shows that it cannot be undone.
bool isDestructive(const ActionRequest& request);
bool isDestructive(const Plan& plan);

} // namespace qs
