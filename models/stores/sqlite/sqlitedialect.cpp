#include "models/stores/sqlite/sqlitedialect.h"

#include "models/stores/sql/catalog.h"
#include "models/stores/sql/readers/attemptreader.h"
#include "models/stores/sql/search/tablecursor.h"

namespace qs {

static QString sqliteTime(bool hasNoZone, const QString& zone)
{
    return "strftime('%Y-%m-%d %H:%M:%f', 'now', '" + QString::number(hasNoZone ? secondsAheadOfUtc(zone) : 0) +
           " seconds')";
}

static TableCursors sqliteCursors(StoreSession& session, const JobSql& sql)
{
    return cursorsById(session, sql.table(), quoteIdentifier(sql.table().bareName) + ".rowid");
}

const SqlDialect& sqliteDialect()
{
    static const SqlDialect dialect{
        .identifier = quoteIdentifier,
        .literal = [](const QString& text) -> QString { return '\'' + QString(text).replace('\'', "''") + '\''; },
        .currentTime = sqliteTime,
        .secondsBetween = "((julianday(%2) - julianday(%1)) * 86400)",
        .random = "(abs(random() % 1000000) / 1e6)",
        .catalog = [](const auto&) { return columnsCatalogQuery(Dialect::Sqlite, "timestamptz"); },
        .attempts = portableAttemptsSql,
        .cursors = sqliteCursors,
        .lockRows = "",
        .beforeBatches = "sqlite/before_batches",
    };
    return dialect;
}

} // namespace qs
