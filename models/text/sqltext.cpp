#include "models/text/sqltext.h"

#include "models/figures/units.h"

#include <QFile>
#include <QRegularExpression>

namespace qs {

QString fillSql(const QString& sql, const SqlPieces& pieces)
{

    QString filled;
    qsizetype done = 0;
    for (qsizetype open = sql.indexOf('{'); open >= 0; open = sql.indexOf('{', open + 1)) {
        const qsizetype close = sql.indexOf('}', open);
        const auto piece = close < 0 ? pieces.end() : pieces.find(sql.mid(open + 1, close - open - 1));
        if (piece != pieces.end()) {
            filled.append(QStringView(sql).mid(done, open - done)).append(*piece);
            done = close + 1;
        }
    }
    return filled + sql.mid(done);
}

QString sqlFile(const QString& name, const SqlPieces& pieces)
{
    static const QRegularExpression openingComment(R"(\A(--.*\n)+)");
    thread_local QHash<QString, QString> statements;
    QString& sql = statements[name];
    if (sql.isEmpty()) {
        QFile file(":/sql/" + name + ".sql");
        if (!file.open(QIODevice::ReadOnly))
            throw Error("no statement named " + name);
        sql = QString::fromUtf8(file.readAll()).remove(openingComment).trimmed();
    }
    return pieces.isEmpty() ? sql : fillSql(sql, pieces);
}

bool hasSqlFile(const QString& name)
{
    return QFile::exists(":/sql/" + name + ".sql");
}

QString quoteIdentifier(const QString& name)
{
    return '"' + QString(name).replace('"', "\"\"") + '"';
}

QString quoteLiteral(const QString& text)
{
    // E'' reads the same whatever standard_conforming_strings is.
    return (text.contains('\\') ? "E'" : "'") + QString(text).replace('\\', "\\\\").replace('\'', "''") + '\'';
}

QString arrayParameter(const QStringList& items)
{
    QStringList quoted;
    for (QString item : items)
        quoted << '"' + item.replace('\\', "\\\\").replace('"', "\\\"") + '"';
    return '{' + quoted.join(',') + '}';
}

QString queueCondition(const QString& expression, const QString& queue, bool takesUnnamedRows)
{
    if (expression.isEmpty() || expression == u"''")
        return "true";
    if (takesUnnamedRows)
        return "coalesce(" + expression + "::text, '') IN ('', " + quoteLiteral(queue) + ")";
    return expression + "::text = " + quoteLiteral(queue);
}

QRegularExpression sqlPattern(const QString& pattern)
{
    return QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption |
                                           QRegularExpression::DotMatchesEverythingOption);
}

} // namespace qs
