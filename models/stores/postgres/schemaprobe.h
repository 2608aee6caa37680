#pragma once

#include "models/stores/postgres/discovery.h"

namespace qs {

/// The library's schema version and unfinished background work, where its description says how to read them.
SchemaState readSchemaState(PgConnection& connection, const QueueTable& table);

TableSql describeSql(const QueueTable& table);

/// Who keeps readers out of the table.
std::vector<int> readLockHolders(PgConnection& connection, const QueueTable& table);

} // namespace qs
