#include "models/jobs/payloadtext.h"

#include <QJsonDocument>
#include <QRegularExpression>

namespace qs {

namespace {

/// Just past the quote that ends a string, which has as many backslashes before it as the one that began it.
qsizetype endOfString(const QString& text, qsizetype from, QChar quote, qsizetype escapes)
{
    qsizetype backslashes = 0;
    for (qsizetype i = from; i < text.size(); ++i) {
        if (text[i] == quote && backslashes % (2 * escapes + 2) == escapes)
            return i + 1;
        backslashes = text[i] == '\\' ? backslashes + 1 : 0;
    }
    return text.size();
}

/// Where the value that begins here ends: a string, an object or a list, a YAML block, or a bare word.
qsizetype endOfValue(const QString& text, qsizetype from, bool isJson)
{
    qsizetype depth = 0;
    qsizetype escapes = 0;
    for (qsizetype i = from; i < text.size(); ++i) {
        const QChar each = text[i];
        if (each == '"' || (each == '\'' && i == from)) {
            if (depth == 0 && i - escapes > from)
                return i - escapes;
            i = endOfString(text, i + 1, each, escapes) - 1;
            if (depth == 0)
                return i + 1;
        } else if (each == '{' || each == '[') {
            ++depth;
        } else if (depth > 0 && (each == '}' || each == ']')) {
            if (--depth == 0)
                return i + 1;
        } else if (depth == 0 && (each == '\n' || (isJson && QStringView(u",}]").contains(each)))) {
            return i;
        }
        escapes = each == '\\' ? escapes + 1 : 0;
    }
    return text.size();
}

/// In YAML, the lines below a key that are indented further belong to its value.
qsizetype endOfBlock(const QString& text, qsizetype key, qsizetype end)
{
    const auto indentAt = [&](qsizetype line) {
        qsizetype i = line;
        while (i < text.size() && text[i] == ' ')
            ++i;
        return i - line;
    };
    if (end >= text.size() || text[end] != '\n')
        return end;
    const qsizetype own = indentAt(text.lastIndexOf('\n', key) + 1);
    while (end < text.size() && indentAt(end + 1) > own) {
        const qsizetype next = text.indexOf('\n', end + 1);
        end = next < 0 ? text.size() : next;
    }
    return end;
}

} // namespace

QString maskSecrets(const QString& payload)
{
    static const QRegularExpression secretKey(
        R"((?:passw(?:or)?d|passphrase|pwd|\bpass\b|secret|token|(?:api|access|private|signing|encryption|license)[-_ ]?key|)"
        R"(authorization|\bauth\b|credential|cookie|session[-_]?id|signature|\b(?:ssn|cvv|cvc|otp|pin|jwt)\b|card[-_]?number))"
        R"([\w-]{0,40}+(\\*+["'])?+ *+(?::(?!:)|=>?) *+)",
        QRegularExpression::CaseInsensitiveOption);
    QString masked;
    qsizetype done = 0;
    for (auto matches = secretKey.globalMatch(payload); matches.hasNext();) {
        const auto key = matches.next();
        if (key.capturedStart() < done)
            continue;
        const QString quote = key.captured(1);
        const qsizetype value = key.capturedEnd();
        masked.append(QStringView(payload).sliced(done, value - done)).append(quote + "***" + quote);
        done = endOfValue(payload, value, !quote.isEmpty());
        if (quote.isEmpty())
            done = endOfBlock(payload, key.capturedStart(), done);
    }
    static const QRegularExpression inUri(R"((://[^:/@\s"]*+:)[^@\s"]{1,500}+(?=@))");
    return masked.append(QStringView(payload).sliced(done)).replace(inUri, "\\1***");
}

QString indentPayload(const QString& payload)
{
    // QJsonDocument would sort the keys and round long numbers, so it only tells whether this is JSON.
    if (QJsonDocument::fromJson(payload.toUtf8()).isNull())
        return payload;
    QString indented;
    qsizetype depth = 0;
    bool hasOpened = false;
    const auto breakLine = [&] { indented.append('\n').append(QString(std::min<qsizetype>(depth, 20) * 2, ' ')); };
    for (qsizetype i = 0; i < payload.size(); ++i) {
        const QChar each = payload[i];
        if (each.isSpace())
            continue;
        const bool closes = each == '}' || each == ']';
        depth -= closes ? 1 : 0;
        if (std::exchange(hasOpened, each == '{' || each == '[') != closes)
            breakLine();
        depth += hasOpened ? 1 : 0;
        const qsizetype end = each == '"' ? endOfString(payload, i + 1, each, 0) : i + 1;
        indented.append(QStringView(payload).sliced(i, end - i));
        i = end - 1;
        if (each == ',')
            breakLine();
        else if (each == ':')
            indented += ' ';
    }
    return indented;
}

} // namespace qs
