#pragma once

#include "models/stores/sql/undo/undolog.h"

namespace qs {

/// Brings a run from format 1, which saved the same rows but had no log, to format 2. The journal says how its runs
/// ended.
void migrateUndoRecord(const QString& database, UndoRecord& record, UndoLog& log);

} // namespace qs
