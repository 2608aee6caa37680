#pragma once

#include "models/stores/postgres/actions/pgaction.h"
#include "models/stores/postgres/counting/indexplan.h"

namespace qs {

/// One reading of a table's queues, by the same means as watching.
std::vector<QueueStats> countJobs(const ActionContext& context, const QueueTable& table);

/// The states of a large table that no index serves, and that a partial index could. Throws an SqlError.
std::vector<StateFilter> unindexedStates(const ActionContext& context, const QueueTable& table);

} // namespace qs
