#include "models/db/dialect.h"

#include "models/db/sqltext.h"
#include "models/sample/format.h"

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

QString currentTimeSql(Dialect dialect, bool isUtc)
{
    if (dialect == Dialect::Sqlite)
        return "strftime('%Y-%m-%d %H:%M:%f', 'now')";
    if (dialect == Dialect::MySql)
        return isUtc ? "UTC_TIMESTAMP(6)" : "NOW(6)";
    return isUtc ? "(now() AT TIME ZONE 'UTC')" : "now()";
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
