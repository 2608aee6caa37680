#include "models/stores/sql/dialect.h"

#include "models/figures/format.h"

#include <QTimeZone>

namespace qs {

QString quoteIdentifier(Dialect dialect, const QString& name)
{
    return sqlOf(dialect).identifier(name);
}

QString quoteLiteral(Dialect dialect, const QString& text)
{
    return sqlOf(dialect).literal(text);
}

QString asTextSql(Dialect dialect, const QString& expression, int longest)
{
    const QString text = say("CAST(%1 AS %2)", expression, sqlOf(dialect).textType);
    return longest > 0 ? say("substr(%1, 1, %2)", text, longest) : text;
}

QString epochNowSql(Dialect dialect)
{
    return secondsBetweenSql(dialect, "'1970-01-01'", sqlOf(dialect).currentTime(true, {}));
}

QString secondsBetweenSql(Dialect dialect, const QString& from, const QString& to)
{
    return say(sqlOf(dialect).secondsBetween, from, to);
}

int secondsAheadOfUtc(const QString& zone)
{
    return zone.isEmpty() ? 0 : QTimeZone(zone.toUtf8()).offsetFromUtc(QDateTime::currentDateTimeUtc());
}

} // namespace qs
