#pragma once

#include "models/figures/dialect.h"

namespace qs {

QString quoteIdentifier(Dialect dialect, const QString& name);
QString quoteLiteral(Dialect dialect, const QString& text);

/// The expression as text, cut to that many characters unless it is 0.
QString asTextSql(Dialect dialect, const QString& expression, int longest = 0);

/// The server's present time, in the type of a column that has no zone, or else of any other. No zone means UTC.
QString currentTimeSql(Dialect dialect, bool hasNoZone, const QString& zone = {});
/// The server's present time in seconds since 1970.
QString epochNowSql(Dialect dialect);
/// The seconds from one time to another.
QString secondsBetweenSql(Dialect dialect, const QString& from, const QString& to);

} // namespace qs
