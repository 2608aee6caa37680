#pragma once

#include <QHash>
#include <QRegularExpression>
#include <QStringList>

namespace qs {

using SqlPieces = QHash<QString, QString>;

/// Replaces each {name} that has a piece, in one pass, so that text inside a piece is never expanded.
QString fillSql(const QString& sql, const SqlPieces& pieces);

/// The statement in sql/NAME.sql without its opening comment, filled in.
QString sqlFile(const QString& name, const SqlPieces& pieces = {});
bool hasSqlFile(const QString& name);

QString quoteIdentifier(const QString& name);
QString quoteLiteral(const QString& text);
/// The value of a text[] parameter.
QString arrayParameter(const QStringList& items);

/// The condition that an expression names this queue; with no expression, every row does.
QString queueCondition(const QString& expression, const QString& queue, bool takesUnnamedRows);

/// Matches in any case, and across lines.
QRegularExpression sqlPattern(const QString& pattern);

} // namespace qs
