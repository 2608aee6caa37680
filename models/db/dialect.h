#pragma once

#include "models/sample/dialect.h"

namespace qs {

QString quoteIdentifier(Dialect dialect, const QString& name);
QString quoteLiteral(Dialect dialect, const QString& text);

/// The server's present time, in the type of a column that has no zone and is in UTC, or else of any other.
QString currentTimeSql(Dialect dialect, bool isUtc);
/// The server's present time in seconds since 1970.
QString epochNowSql(Dialect dialect);
/// The seconds from one time to another.
QString secondsBetweenSql(Dialect dialect, const QString& from, const QString& to);

} // namespace qs
