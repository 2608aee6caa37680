#include "models/config/owntable.h"

#include "models/figures/format.h"
#include "models/files/tomlsection.h"

#include <QRegularExpression>

namespace qs {

namespace {

const QString columnPattern = R"(("(?:[^"]|"")+"|[^\W\d][\w$]*))";

QRegularExpression columnExpression(const QString& rest)
{
    return QRegularExpression(rest.arg(columnPattern), QRegularExpression::CaseInsensitiveOption |
                                                           QRegularExpression::DotMatchesEverythingOption |
                                                           QRegularExpression::UseUnicodePropertiesOption);
}

/// The text with what stands in quotes or brackets blanked out. Throws an Error where it could end the statement.
QString outermostSql(const QString& text)
{
    QString outer = text;
    QChar quote;
    int depth = 0;
    for (qsizetype i = 0; i < text.size() && depth >= 0; ++i) {
        const QChar each = text[i];
        const QStringView two = QStringView(text).mid(i, 2);
        if (!quote.isNull())
            quote = each == quote ? QChar() : quote;
        else if (each == '\'' || each == '"')
            quote = each;
        else if (each == ';' || two == u"--" || two == u"/*" || two == u"$$")
            throw Error("a retry takes no semicolon, comment or dollar quote");
        else
            depth += each == '(' || each == '[' ? 1 : each == ')' || each == ']' ? -1 : 0;
        if (depth > 0 || !quote.isNull())
            outer[i] = '_';
    }
    if (depth != 0 || !quote.isNull())
        throw Error("a quote or a bracket of the retry is not closed");
    return outer;
}

} // namespace

std::vector<Assignment> parseAssignments(const QString& text)
{
    static const QRegularExpression form = columnExpression(R"(^\s*%1\s*=\s*(\S.*?)\s*$)");
    static const QRegularExpression clause(R"(\b(where|returning|(?<!distinct )from)\b)",
                                           QRegularExpression::CaseInsensitiveOption);
    const QString outer = outermostSql(text);
    if (outer.contains(clause))
        throw Error("a retry is only what follows SET; Queuescope picks the rows");
    std::vector<Assignment> all;
    qsizetype start = 0;
    for (const QString& piece : outer.split(',')) {
        const auto match = form.match(text.mid(start, piece.size()));
        if (!match.hasMatch())
            throw Error("a retry is column = value, with commas between several");
        const QString column = match.captured(1);
        all.push_back({column,
                       column.startsWith('"') ? column.mid(1).chopped(1).replace("\"\"", "\"") : column.toLower(),
                       match.captured(2)});
        start += piece.size() + 1;
    }
    return all;
}

QString OwnTable::retryStatement(const QString& assignments)
{
    return "UPDATE {table} SET " + assignments + " WHERE {jobs}";
}

OwnTable OwnTable::read(const TomlSection& system)
{
    OwnTable table{.description = {system.text("name"), system.text("table")},
                   .source = system.text("source"),
                   .isForOtherStores = system.has("stores") && system.texts("stores") != QStringList{"postgres"}};
    for (const char* key : {"ready", "running", "failed", "due_at", "queue", "fetch_order", "id"})
        table.description.expressions[key] = system.text(key);
    static const QRegularExpression plain(R"(^UPDATE \{table\} SET (.+) WHERE \{jobs\}$)");
    for (const TomlSection& operation : system.sections("operation")) {
        if (operation.text("name") != u"retry")
            continue;
        const QStringList statements = operation.texts("sql");
        const auto match = plain.match(statements.value(0));
        if (!table.retry.isEmpty() || statements.size() != 1 || !match.hasMatch())
            table.hasHandWrittenRetry = true;
        table.retry = match.captured(1);
    }
    try {
        if (!table.retry.isEmpty())
            parseAssignments(table.retry);
    } catch (const Error&) {
        table.hasHandWrittenRetry = true;
    }
    if (table.hasHandWrittenRetry)
        table.retry.clear();
    return table;
}

QString OwnTable::proposeRetry() const
{
    static const QRegularExpression status = columnExpression(R"(^%1(?:::text)?\s*(?:=|IN\s*\()\s*('(?:[^']|'')*'))");
    static const QRegularExpression mark = columnExpression(R"(^%1\s+IS NOT NULL)");
    static const QRegularExpression counter = columnExpression(R"(^%1\s*>=?\s*\w)");
    const QMap<QString, QString>& conditions = description.expressions;
    QStringList assignments;
    if (const auto ready = status.match(conditions["ready"]); ready.hasMatch())
        assignments << ready.captured(1) + " = " + ready.captured(2);
    if (const auto attempts = counter.match(conditions["failed"]); attempts.hasMatch())
        assignments << attempts.captured(1) + " = 0";
    for (const char* key : {"failed", "running"}) {
        if (const auto marked = mark.match(conditions[key]); marked.hasMatch())
            assignments << marked.captured(1) + " = NULL";
    }
    return assignments.join(", ");
}

Proposal OwnTable::withRetryChecked() const
{
    Proposal checked = description;
    if (retry.isEmpty())
        return checked;
    QString& failed = checked.expressions["failed"];
    if (failed.isEmpty())
        throw Error("a retry needs the condition for a failed row");
    const QString id = description.expressions["id"];
    QStringList tests{"true", say("(%1) IS NULL", id.isEmpty() ? "id" : id)};
    for (const Assignment& each : parseAssignments(retry)) {
        const bool isDefault = each.value.compare("default", Qt::CaseInsensitive) == 0;
        tests << say("coalesce(%1, %2) IS NULL", each.column, isDefault ? "NULL" : each.value);
    }
    // The server checks all of it, and then keeps only the "true".
    failed = say("(%1) AND (%2)", failed, tests.join(" OR "));
    return checked;
}

} // namespace qs
