#include "models/text/statementtext.h"

#include "models/text/secrets.h"
#include "models/text/secretwords.h"
#include "models/text/valuereader.h"

#include <QRegularExpression>

namespace qs {

namespace {

class LiteralRemover : private ValueReader
{
public:
    LiteralRemover(QStringView text, Quoting quoting, bool isInBlock)
        : ValueReader(text), m_hasBackticks(quoting == Quoting::Backticks), m_isInBlock(isInBlock)
    {
    }

    QString withoutLiterals() const
    {
        QString kept;
        for (qsizetype i = 0, end = 0; i < size(); i = end) {
            if (end = endOfComment(i); end > i) {
                kept += ' ';
            } else if (const QStringView tag = dollarTagAt(i); !tag.isEmpty()) {
                const qsizetype close = find(tag, i + tag.size());
                end = std::min(close + tag.size(), size());
                const QStringView body = between(i + tag.size(), close);
                if (isBlock(kept, body))
                    kept.append(tag)
                        .append(LiteralRemover(body, Quoting::Standard, true).withoutLiterals())
                        .append(tag);
                else
                    kept += '?';
            } else if (end = endOfLiteral(i); end > i) {
                kept += '?';
            } else {
                end = endOfName(i);
                kept.append(between(i, end));
            }
        }
        return kept;
    }

private:
    static bool isInName(char16_t each) { return isAsciiAlphanumeric(each) || each == '_' || each > 127; }

    /// The body of a DO is statements too, and says which tables the session works on.
    bool isBlock(QStringView before, QStringView body) const
    {
        return !m_isInBlock && before.trimmed().endsWith(u"DO", Qt::CaseInsensitive) &&
               (body.trimmed().startsWith(u"BEGIN", Qt::CaseInsensitive) ||
                body.trimmed().startsWith(u"DECLARE", Qt::CaseInsensitive));
    }

    qsizetype endOfComment(qsizetype i) const
    {
        if (at(i) == '#' ? m_hasBackticks : at(i) == '-' && at(i + 1) == '-' && (!m_hasBackticks || at(i + 2) <= ' '))
            return find(u"\n", i);
        if (at(i) != '/' || at(i + 1) != '*')
            return i;
        // MySQL runs what stands in /*! */, so a string in there can hold the end of the comment.
        const bool isRun = m_hasBackticks && lengthOf(i + 2, {"!", "M!"}) > 0;
        qsizetype depth = 1;
        for (i += 2; i < size() && depth > 0;) {
            const int step = lengthOf(i, {"*/"}) > 0 ? -1 : !m_hasBackticks && lengthOf(i, {"/*"}) > 0 ? 1 : 0;
            depth += step;
            i = step != 0 ? i + 2 : isRun && isOneOf(i, "'\"") ? endOfLiteral(i) : i + 1;
        }
        return i;
    }

    QStringView dollarTagAt(qsizetype i) const
    {
        if (at(i) != '$' || m_hasBackticks || isAsciiDigit(at(i + 1)))
            return {};
        qsizetype end = i + 1;
        while (isInName(at(end)))
            ++end;
        return at(end) == '$' ? between(i, end + 1) : QStringView();
    }

    qsizetype endOfLiteral(qsizetype i) const
    {
        if (isAsciiDigit(at(i))) {
            while (isInName(at(i)) || at(i) == '.')
                ++i;
            return i;
        }
        const bool hasEscapes = !m_hasBackticks && (at(i) == 'E' || at(i) == 'e') && at(i + 1) == '\'';
        const char16_t quote = at(hasEscapes ? i + 1 : i);
        if (quote != '\'' && !(m_hasBackticks && quote == '"'))
            return i;
        for (i += hasEscapes ? 2 : 1; i < size(); ++i) {
            // A setting of that session says whether this quote ends the string, so nothing after it is safe.
            if (at(i) == '\\' && at(i + 1) == quote && !hasEscapes)
                return size();
            if (at(i) == quote && at(i + 1) != quote)
                return i + 1;
            i += at(i) == quote || at(i) == '\\' ? 1 : 0;
        }
        return size();
    }

    /// Or of a single sign.
    qsizetype endOfName(qsizetype i) const
    {
        if (at(i) == (m_hasBackticks ? u'`' : u'"'))
            return std::min(find(between(i, i + 1), i + 1) + 1, size());
        const qsizetype from = i;
        while (isInName(at(i)) || at(i) == '$')
            ++i;
        return std::max(i, from + 1);
    }

    bool m_hasBackticks;
    bool m_isInBlock;
};

} // namespace

QString withoutLiterals(const QString& statement, Quoting quoting)
{
    // SET takes a value without quotes.
    return maskSecrets(LiteralRemover(statement, quoting, false).withoutLiterals().trimmed());
}

QString withoutLiterals(const QString& statement)
{
    // Double quotes hold a string in MySQL, and a table's name cannot be one.
    static const QRegularExpression quotedTable(R"(\b(?:from|update|into|join|table) +(?:\w+\.)?"\w)",
                                                QRegularExpression::CaseInsensitiveOption);
    const QString kept = withoutLiterals(statement, Quoting::Standard);
    return kept.contains(quotedTable) ? kept : withoutLiterals(kept, Quoting::Backticks);
}

QString statementKey(const QString& statement)
{
    // Statistics take these words for constants, and respell all that is not a letter.
    static const QRegularExpression spelling(R"(\b(true|false|null|interval)\b|[^\p{L}])");
    return statement.toLower().remove(spelling).left(200);
}

} // namespace qs
