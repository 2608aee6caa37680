#pragma once

#include "models/stores/sql/search/tablecursor.h"

namespace qs {

/// By a serial id where the table has one, and otherwise by the pages of each partition.
TableCursors postgresCursors(StoreSession& session, const JobSql& sql);
Query<bool> isCheapOnPostgres(const QueueTable& table, const QString& where);

} // namespace qs
