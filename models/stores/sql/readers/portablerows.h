#pragma once

#include "models/stores/sql/queuetable.h"

namespace qs {

/// The pieces of a statement about this table's rows on MySQL or SQLite. Each time is given as its age in seconds, and
/// what the description lacks is NULL.
SqlPieces portableRowPieces(const QueueTable& table);

} // namespace qs
