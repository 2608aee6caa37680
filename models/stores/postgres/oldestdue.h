#pragma once

#include "models/stores/postgres/tally.h"

namespace qs {

/// The statement that finds the exact backlog age of the queues in $1 through the fetch index, giving `queue`,
/// `age` and `settled`. Empty unless the fetch orders, after at most a priority, by a time that no job is due before.
QString oldestDueStatement(const QueueTable& table, const WaitingKind& kind);

} // namespace qs
