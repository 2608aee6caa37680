#include "models/text/valuereader.h"

#include "models/text/secretwords.h"

#include <algorithm>

namespace qs {

bool ValueReader::isOneOf(qsizetype i, std::string_view letters) const
{
    return at(i) < 128 && letters.find(static_cast<char>(at(i))) != std::string_view::npos;
}

qsizetype ValueReader::lengthOf(qsizetype i, std::initializer_list<const char*> spellings) const
{
    for (const char* spelling : spellings) {
        qsizetype length = 0;
        while (spelling[length] != '\0' && at(i + length) == static_cast<unsigned char>(spelling[length]))
            ++length;
        if (spelling[length] == '\0')
            return length;
    }
    return 0;
}

qsizetype ValueReader::find(QStringView part, qsizetype from) const
{
    const qsizetype found = m_text.indexOf(part, from);
    return found < 0 ? m_size : found;
}

qsizetype ValueReader::skip(qsizetype i, std::string_view letters) const
{
    while (isOneOf(i, letters))
        ++i;
    return i;
}

QStringView ValueReader::quoteAt(qsizetype i) const
{
    constexpr qsizetype mostBackslashes = 15;
    qsizetype end = i;
    while (at(end) == '\\' && end - i < mostBackslashes)
        ++end;
    const qsizetype length =
        end > i ? lengthOf(end, {"\"", "'", "u0022", "u0027"}) : lengthOf(end, {"\"", "'", "%22", "&quot;", "&#39;"});
    return length > 0 ? between(i, end + length) : QStringView();
}

qsizetype ValueReader::endOfString(qsizetype from, QStringView quote) const
{
    const char16_t mark = quote.back().unicode();
    if (mark != '"' && mark != '\'')
        return find(quote, from);
    const qsizetype escapes = quote.size() - 1;
    qsizetype backslashes = 0;
    for (qsizetype i = from; i < m_size; ++i) {
        // JSON does not escape a single quote, so that does not show how often the backslashes were doubled.
        const bool closes = at(i) == mark && (mark == '"' ? backslashes % (2 * escapes + 2) : backslashes) == escapes;
        if (closes && mark == '\'' && at(i + 1) == mark)
            ++i;
        else if (closes && !isAsciiAlphanumeric(at(i + 1)))
            return i - escapes;
        backslashes = at(i) == '\\' ? backslashes + 1 : 0;
    }
    return m_size;
}

bool ValueReader::beginsParameter(qsizetype i) const
{
    const qsizetype name = i;
    while (isAsciiAlphanumeric(at(i)) || isOneOf(i, "_-.%[];"))
        ++i;
    return i > name && at(i) == '=';
}

qsizetype ValueReader::endOfBareValue(qsizetype from, bool isJson) const
{
    const bool isObject = lengthOf(from, {"#<", "<"}) > 0;
    qsizetype depth = 0;
    // Punctuation at its end belongs to the text around it.
    qsizetype end = from;
    for (qsizetype i = from; i < m_size; ++i) {
        const QStringView quote = quoteAt(i);
        if (quote.endsWith('"') || quote.endsWith('\'')) {
            const bool hasPrefix = i == from + 1 && isOneOf(from, "buE") && quote.endsWith('\'');
            const bool isInWord = isAsciiAlphanumeric(at(i - 1)) && isAsciiAlphanumeric(at(i + 1));
            if (hasPrefix || (depth > 0 && !isInWord))
                i = std::min(endOfString(i + quote.size(), quote) + quote.size(), m_size) - 1;
            else if (!isInWord && !isAsciiAlphanumeric(at(i + quote.size())))
                return end;
        } else if (isOneOf(i, isObject ? "{[(<" : "{[(")) {
            depth += depth > 0 || i <= from + (isObject ? 1 : 0) || !quoteAt(i + 1).isEmpty() ? 1 : 0;
        } else if (depth > 0) {
            depth -= isOneOf(i, "}])") || (isObject && at(i) == '>' && at(i - 1) != '=') ? 1 : 0;
        } else if (isOneOf(i, isJson ? " \t\r\n,}]" : " \t\r\n") || (at(i) == '&' && beginsParameter(i + 1))) {
            return end;
        } else if (isOneOf(i, ",;)}]>")) {
            continue;
        }
        end = i + 1;
    }
    return end;
}

/// Nothing inside the string is escaped for its sake, so only its length in bytes tells where it ends.
qsizetype ValueReader::endOfPhpString(qsizetype from, qsizetype bytes, QStringView quote) const
{
    qsizetype i = from;
    while (bytes > 0 && i < m_size) {
        const qsizetype backslashes = skip(i, "\\") - i;
        bytes -= backslashes / quote.size();
        i += backslashes;
        if (backslashes > 0 && backslashes % quote.size() == 0)
            continue;
        const bool isCode = backslashes > 0 && at(i) == 'u' && i + 5 <= m_size;
        const char32_t code = isCode ? between(i + 1, i + 5).toUShort(nullptr, 16) : at(i);
        bytes -= code < 0x80 ? 1 : code < 0x800 || QChar::isSurrogate(code) ? 2 : 3;
        i += isCode ? 5 : 1;
    }
    while (i < m_size && !(at(i) == '"' && isOneOf(i + 1, ";:")))
        ++i;
    return std::min(i + 1, m_size);
}

qsizetype ValueReader::endOfPhpValue(qsizetype from, QStringView quote) const
{
    qsizetype depth = 0;
    for (qsizetype i = from; i < m_size;) {
        if (isOneOf(i, "sOCE") && at(i + 1) == ':') {
            const qsizetype digits = skip(i + 2, "0123456789");
            if (at(digits) == ':' && quoteAt(digits + 1) == quote) {
                i = endOfPhpString(digits + 1 + quote.size(), between(i + 2, digits).toInt(), quote);
                continue;
            }
        }
        const char16_t each = at(i++);
        depth += each == '{' ? 1 : each == '}' ? -1 : 0;
        if (depth <= 0 && (each == '}' || each == ';'))
            return i;
    }
    return m_size;
}

std::optional<ValueReader::LineStart> ValueReader::lineStartOf(qsizetype key) const
{
    if (lengthOf(key - 1, {"\\n"}) > 0)
        return LineStart{.isEscaped = true};
    // A Ruby symbol.
    key -= at(key - 1) == ':' ? 1 : 0;
    qsizetype i = key;
    while (isOneOf(i - 1, " \t-"))
        --i;
    const bool isEscaped = lengthOf(i - 2, {"\\n"}) > 0;
    if (i > 0 && at(i - 1) != '\n' && !isEscaped)
        return std::nullopt;
    return LineStart{key - i, key == 0, isEscaped};
}

qsizetype ValueReader::endOfBlock(qsizetype from, const LineStart& line) const
{
    const auto lengthOfBreak = [&](qsizetype i) {
        return line.isEscaped ? lengthOf(i, {"\\r\\n", "\\n"}) : lengthOf(i, {"\r\n", "\n"});
    };
    const auto endOfLine = [&](qsizetype i) {
        while (i < m_size && lengthOfBreak(i) == 0 && !(line.isEscaped && at(i) == '"'))
            i += line.isEscaped && at(i) == '\\' ? 2 : 1;
        return std::min(i, m_size);
    };
    qsizetype end = endOfLine(from);
    const bool mayBeList = end == from || isOneOf(from, "&!");
    for (qsizetype next = end; lengthOfBreak(next) > 0;) {
        const qsizetype start = next + lengthOfBreak(next);
        next = skip(start, " ");
        if (lengthOfBreak(next) > 0)
            continue;
        const bool isItem = mayBeList && next - start == line.indent && lengthOf(next, {"- "}) > 0;
        if (next - start <= line.indent && !isItem)
            break;
        end = next = endOfLine(next);
    }
    return end;
}

} // namespace qs
