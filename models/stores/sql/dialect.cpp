#include "models/stores/sql/dialect.h"

#include "models/figures/format.h"
#include "models/text/sqltext.h"

#include <QTimeZone>

namespace qs {

QString quoteIdentifier(Dialect dialect, const QString& name)
{
    return dialect == Dialect::MySql ? '`' + QString(name).replace('`', "``") + '`' : quoteIdentifier(name);
}

QString quoteLiteral(Dialect dialect, const QString& text)
{
    // Whether MySQL takes a backslash as an escape depends on sql_mode; hexadecimal reads the same in all.
    if (dialect == Dialect::MySql)
        return say("_utf8mb4 X'%1'", QString::fromLatin1(text.toUtf8().toHex()));
    return dialect == Dialect::Sqlite ? '\'' + QString(text).replace('\'', "''") + '\'' : quoteLiteral(text);
}

QString asTextSql(Dialect dialect, const QString& expression, int longest)
{
    const QString text = say("CAST(%1 AS %2)", expression, dialect == Dialect::MySql ? "char" : "text");
    return longest > 0 ? say("substr(%1, 1, %2)", text, longest) : text;
}

QString currentTimeSql(Dialect dialect, bool hasNoZone, const QString& zone)
{
    if (dialect == Dialect::Postgres)
        return hasNoZone ? say("(now() AT TIME ZONE %1)", quoteLiteral(zone.isEmpty() ? "UTC" : zone)) : "now()";
    // SQLite knows no zones, and MySQL only if they were loaded.
    const int ahead =
        hasNoZone && !zone.isEmpty() ? QTimeZone(zone.toUtf8()).offsetFromUtc(QDateTime::currentDateTimeUtc()) : 0;
    if (dialect == Dialect::Sqlite)
        return "strftime('%Y-%m-%d %H:%M:%f', 'now', '" + QString::number(ahead) + " seconds')";
    return hasNoZone ? say("(UTC_TIMESTAMP(6) + INTERVAL %1 SECOND)", ahead) : "NOW(6)";
}

QString epochNowSql(Dialect dialect)
{
    return secondsBetweenSql(dialect, "'1970-01-01'", currentTimeSql(dialect, true));
}

QString secondsBetweenSql(Dialect dialect, const QString& from, const QString& to)
{
    const char* const forms[]{"extract(epoch FROM %2 - %1)", "(TIMESTAMPDIFF(MICROSECOND, %1, %2) / 1e6)",
                              "((julianday(%2) - julianday(%1)) * 86400)"};
    return say(forms[static_cast<int>(dialect)], from, to);
}

} // namespace qs
