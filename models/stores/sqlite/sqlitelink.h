#pragma once

#include "models/stores/sql/sqllink.h"

namespace qs {

/// To write. Throws an Error if the files that SQLite would make beside it would lock the application out.
std::unique_ptr<SqlLink> sqliteLink(const QString& path);

/// Rolls back the commit that a killed writer has left unfinished, as any program that opens the file does.
void recoverSqliteFile(const QString& path);

} // namespace qs
