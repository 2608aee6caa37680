#include "models/jobs/errorpattern.h"

#include <QRegularExpression>

namespace qs {

QString errorPatternOf(const QString& error)
{
    // A URL, an IPv6 address, or words joined by single separators.
    static const QRegularExpression token(
        R"(\w+://[^\s"')]+|(?<![\w:])(?=[\da-f:]*\d)(?:[\da-f]{0,4}:){2,7}[\da-f]{1,4}\b(?::\d+)?|\w+(?:[-.,:/@+]\w+)*)");
    // The pattern is looked for in the stored error, where a masked value may have had no quotes.
    static const QRegularExpression quotedMask(R"((?:s:3:)?\\*+["']\*\*\*\\*+["'];?)");
    const QString line = error.trimmed().section('\n', 0, 0).trimmed().replace(quotedMask, "***");
    QString pattern;
    qsizetype done = 0;
    for (auto matches = token.globalMatch(line); matches.hasNext();) {
        const auto match = matches.next();
        const QStringView word = match.capturedView();
        const bool varies = word.contains(u"://") || std::any_of(word.begin(), word.end(), [](QChar each) {
                                return each.isDigit() || each == '@';
                            });
        const bool isInClassName =
            word.front().isUpper() && (QStringView(line).first(match.capturedStart()).endsWith(u"::") ||
                                       QStringView(line).sliced(match.capturedEnd()).startsWith(u"::"));
        if (varies && !isInClassName) {
            pattern.append(QStringView(line).sliced(done, match.capturedStart() - done)).append(u'…');
            done = match.capturedEnd();
        }
    }
    // Errors are read only in part, and where that part ends depends on the length of what is masked.
    constexpr qsizetype longest = 200;
    pattern += QStringView(line).sliced(done);
    return pattern.size() > longest ? pattern.first(longest) + u'…' : pattern;
}

} // namespace qs
