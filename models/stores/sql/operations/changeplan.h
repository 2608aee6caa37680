#pragma once

#include "models/stores/sql/operations/jobselection.h"
#include "models/stores/sql/operations/jobtask.h"

namespace qs {

/// As in "17 jobs were retried".
QString doneWordOf(JobOperation operation);

/// Selects the jobs, unless the plan has them from its preview, and says in the plan what will become of them.
/// `done` is as in SelectionRequest. Returns why the run will have no undo; empty if it will have one.
QString planChange(JobContext& context, const QSet<QString>& done, Plan& plan);

} // namespace qs
