#include "models/text/secrets.h"

#include "models/text/secretwords.h"
#include "models/text/valuereader.h"

#include <algorithm>

// Not regular expressions: they take more than linear time here, and match nothing at all in text that is not valid.
namespace qs {

namespace {

struct SecretSpan {
    qsizetype from = 0;
    qsizetype to = 0;
    QString mask = QStringLiteral("***");
};

class SecretFinder : private ValueReader
{
public:
    using ValueReader::ValueReader;
    using Found = std::optional<SecretSpan>;

    /// The secret that begins here, or whose key ends here.
    Found secretAt(qsizetype i) const
    {
        const char16_t before = at(i - 1);
        const char16_t here = at(i);
        if (isInName(before) && !isInName(here)) {
            if (here == ':' && endOfSlashes(i + 1) > 0)
                return inUrl(endOfSlashes(i + 1));
            return afterKey(keyEndingAt(i));
        }
        if (here == '-' && lengthOf(i, {"-----BEGIN "}) > 0)
            return privateKeyAt(i);
        const bool followsEscape = at(i - 2) == '\\' || at(i - 3) == '%' || (at(i - 6) == '\\' && at(i - 5) == 'u');
        if (isAsciiLetter(here) && (!isAsciiAlphanumeric(before) || followsEscape))
            return spanOf(i, i + lengthOfKnownKey(between(i, size())));
        return {};
    }

private:
    struct Key {
        qsizetype from = 0;
        qsizetype to = 0;
        QStringView name;
        /// The one that closes it.
        QStringView quote;
    };

    static bool isInName(char16_t each) { return isAsciiAlphanumeric(each) || each == '_' || each == '-'; }
    static Found spanOf(qsizetype from, qsizetype to) { return to > from ? Found({from, to}) : Found(); }

    /// No reader takes fewer than 200 characters of a text, so a shorter one is whole.
    bool mayBeCutAt(qsizetype i) const { return i == size() && size() >= 200; }

    qsizetype endOfName(qsizetype i) const
    {
        while (isInName(at(i)))
            ++i;
        return i;
    }

    Key keyEndingAt(qsizetype to) const
    {
        constexpr qsizetype longest = 64;
        qsizetype from = to;
        // As in "API key".
        const bool takesWordBefore = isOneOf(to - 4, " .") && lengthOf(to - 3, {"key", "Key", "KEY"}) > 0;
        while (to - from < longest && (isInName(at(from - 1)) || (takesWordBefore && from == to - 3)))
            --from;
        from += isInName(at(from)) ? 0 : 1;
        return {from, to, between(from, to), quoteAt(to)};
    }

    KeyKind kindOf(const Key& key) const
    {
        if (isOneOf(key.from - 1, "?&") && (key.name == u"key" || key.name == u"sig"))
            return KeyKind::Token;
        // An escape such as "\n" or "\0" may stand before it.
        const KeyKind kind = key.name.size() < 2 ? KeyKind::Ordinary : kindOfKey(key.name);
        return kind == KeyKind::Ordinary && at(key.from - 1) == '\\' ? kindOfKey(key.name.sliced(1)) : kind;
    }

    Found afterKey(const Key& key) const
    {
        qsizetype i = key.to + key.quote.size();
        if (key.quote.endsWith('"') && at(i) == ';' && isOneOf(i + 1, "sidaOC") && at(i + 2) == ':') {
            if (kindOf(key) == KeyKind::Ordinary)
                return {};
            const QString quote = key.quote.toString();
            return SecretSpan{i + 1, endOfPhpValue(i + 1, key.quote), "s:3:" + quote + "***" + quote + ';'};
        }
        if (at(key.from - 1) == '<' && at(i) == '>' && at(i + 1) != ' ' && kindOf(key) != KeyKind::Ordinary)
            return spanOf(i + 1, find(u"</", i));
        if (Found found = afterSign(key, key))
            return found;

        // The name may itself be a value: ["password", "x"], or {"name": "password", "value": "x"}.
        const qsizetype next = skip(i + lengthOf(i, {",\\n", ",", "\\n"}), " \r\n");
        const bool isPair = at(i) == ',' && !key.quote.isEmpty() && at(key.from - key.quote.size() - 1) == '[';
        if (isPair && !quoteAt(next).isEmpty() && kindOf(key) >= KeyKind::Token)
            return stringAt(next);
        if (i = next + quoteAt(next).size(); lengthOf(i, {"value", "Value"}) > 0 && kindOf(key) >= KeyKind::Token)
            return afterSign(key, keyEndingAt(endOfName(i)));
        const qsizetype space = lengthOf(key.to, {" ", "%20"});
        return space > 0 ? afterSpace(key, skip(key.to + space, " ")) : Found();
    }

    /// After the "=" or ":" of the second key, where the first says what the value is.
    Found afterSign(const Key& named, const Key& key) const
    {
        qsizetype sign = key.to + key.quote.size();
        sign = skip(sign + lengthOf(sign, {"]", ")", "`", "%5D", "%5d"}), " \t");
        const qsizetype equals = lengthOf(sign, {"=>", "=\\u003e", "=&gt;", "==", "=", "%3D", "%3d", "\\u003d"});
        const qsizetype colon = at(sign + 1) == ':' ? 0 : lengthOf(sign, {":", "%3A", "%3a"});
        KeyKind kind = equals + colon > 0 ? kindOf(named) : KeyKind::Ordinary;
        if (kind == KeyKind::Ordinary)
            return {};
        const qsizetype afterIt = sign + equals + colon;
        const qsizetype from = skip(afterIt, key.quote.isEmpty() ? " \t" : " \t\r\n");
        if (!quoteAt(from).isEmpty())
            return stringAt(from);
        if (const qsizetype digits = skip(from, "0123456789");
            named.name.endsWith(u"tokens") && digits > from && digits - from < 8 && !isInName(at(digits)))
            return {};
        if (const auto line = colon > 0 && key.quote.isEmpty() ? lineStartOf(key.from) : std::nullopt) {
            // An error may begin with its class or its package.
            const bool isClass = kind == KeyKind::Related && key.name[0].isUpper() && key.name.back().isLower();
            if (isOneOf(from, "|>!&\r\n") || (!isClass && (!line->isFirst || kind == KeyKind::Password)))
                return blockAt(from, *line, from == afterIt && !isInName(at(from)));
        }

        // As in `Post "https://host/token": connection refused`.
        const bool isPath = colon > 0 && at(key.from - 1) == '/';
        const bool isJson = !key.quote.isEmpty() && !isPath;
        const qsizetype to = endOfBareValue(from, isJson);
        const bool maySpeak = colon > 0 && !(isJson && (isAsciiDigit(at(from)) || isOneOf(from, "-[{")));
        if (named.name.endsWith(u"authorization", Qt::CaseInsensitive) && at(to) == ' ' && QChar::isUpper(at(from)) &&
            std::ranges::all_of(between(from, to), [](QChar each) { return each.isLetter(); }))
            return spanOf(from, endOfBareValue(to + 1, false));
        if (maySpeak ? isMessage(from, to, isPath ? KeyKind::Related : kind) : standsForNoValue(between(from, to)))
            return {};
        SecretSpan span{from, to};
        while (named.name.endsWith(u"cookie", Qt::CaseInsensitive) && lengthOf(span.to, {"; "}) > 0)
            span.to = endOfBareValue(span.to + 2, false);
        if (isJson)
            span.mask = key.quote.toString() + span.mask + key.quote.toString();
        return span;
    }

    Found afterSpace(const Key& key, qsizetype from) const
    {
        const bool isBearer = key.name.endsWith(u"bearer", Qt::CaseInsensitive);
        if (const QStringView quote = quoteAt(from); !quote.isEmpty()) {
            const bool isPassword = isBearer || lengthOf(key.to - 13, {"IDENTIFIED BY", "identified by"}) > 0;
            const KeyKind kind = isPassword ? KeyKind::Password : kindOf(key);
            const Found found =
                kind >= KeyKind::Token && !isOneOf(from + quote.size(), " ,") ? stringAt(from) : Found();
            return found && (mayBeCutAt(found->to) || !isPartOfMessage(between(found->from, found->to), kind, true))
                       ? found
                       : Found();
        }
        KeyKind kind = KeyKind::Ordinary;
        if (isBearer || (key.name.startsWith(u"--") && at(from) != '-' && kindOf(key) >= KeyKind::Token)) {
            kind = KeyKind::Password;
        } else if (key.name == u"Basic") {
            kind = KeyKind::Related;
        } else if (const qsizetype end = endOfName(from); end - from >= 16 || mayBeCutAt(end)) {
            const QStringView word = between(from, end);
            const bool looksRandom = mayBeCutAt(end) || std::ranges::any_of(word, [](QChar c) { return c.isDigit(); });
            kind = looksRandom && kindOf(key) >= KeyKind::Token ? KeyKind::Token : kind;
        }
        const qsizetype to = kind == KeyKind::Ordinary ? from : endOfBareValue(from, false);
        return to == from || isMessage(from, to, kind) ? Found() : spanOf(from, to);
    }

    bool isMessage(qsizetype from, qsizetype to, KeyKind kind) const
    {
        return to == from || (!mayBeCutAt(to) && isPartOfMessage(between(from, to), kind, at(to) == ' '));
    }

    Found stringAt(qsizetype i) const
    {
        const QStringView quote = quoteAt(i);
        return spanOf(i + quote.size(), endOfString(i + quote.size(), quote));
    }

    Found blockAt(qsizetype from, const LineStart& line, bool needsSpace) const
    {
        const qsizetype to = endOfBlock(from, line);
        if (standsForNoValue(between(from, to > from && at(to - 1) == ',' ? to - 1 : to)))
            return {};
        return SecretSpan{from, to, needsSpace ? " ***" : "***"};
    }

    Found privateKeyAt(qsizetype i) const
    {
        if (!between(i, std::min(i + 40, size())).contains(u"PRIVATE KEY"))
            return {};
        const qsizetype last = find(u"-----END", i);
        return spanOf(i, std::min(find(u"-----", last + 5) + 5, size()));
    }

    /// Past "//", or 0 if that does not stand here.
    qsizetype endOfSlashes(qsizetype i) const
    {
        const qsizetype first = skip(i, "\\");
        const qsizetype second = at(first) == '/' ? skip(first + 1, "\\") : first;
        return second > first && at(second) == '/' ? second + 1 : 0;
    }

    /// An address is often in an error just because its password has a sign that it should have escaped.
    Found inUrl(qsizetype from) const
    {
        qsizetype colon = 0;
        qsizetype sign = 0;
        bool hasPort = at(from) == '[';
        bool hasPath = false;
        qsizetype i = from;
        for (; i < size() && !isOneOf(i, " \t\r\n\""); ++i) {
            const bool beginsPath = isOneOf(i, "/?#");
            if ((beginsPath && (colon == 0 || hasPort)) || (at(i) == '/' && sign > 0 && !hasPath) ||
                (at(i) == ':' && endOfSlashes(i + 1) > 0) || (at(i) == '\'' && hasPort))
                break;
            hasPath = hasPath || (beginsPath && sign == 0);
            sign = at(i) == '@' ? i : sign;
            if (at(i) == ':' && colon == 0 && sign == 0) {
                colon = i;
                const qsizetype digits = skip(i + 1, "0123456789");
                hasPort = hasPort || (digits > i + 1 && digits - i <= 6 && !isAsciiLetter(at(digits)));
            }
        }
        if (mayBeCutAt(i))
            return spanOf(from, i);
        // A name this long is a token.
        if (sign > 0 && (colon > 0 ? colon : sign) - from >= 20)
            return spanOf(from, sign);
        if (colon == 0 || (sign == 0 && (hasPort || hasPath)))
            return {};
        while (at(i - 1) == '\\')
            --i;
        return spanOf(colon + 1, sign > 0 ? sign : i);
    }
};

QString maskedOnce(const QString& text)
{
    // What was taken for a value can end in the key of the next secret, so its end is looked at again.
    constexpr qsizetype lookedAtAgain = 48;
    const SecretFinder finder(text);
    QString masked;
    qsizetype done = 0;
    for (qsizetype i = 0, size = text.size(); i < size; ++i) {
        const auto secret = finder.secretAt(i);
        if (!secret)
            continue;
        if (secret->from >= done)
            masked.append(QStringView(text).sliced(done, secret->from - done)).append(secret->mask);
        done = std::max(done, secret->to);
        i = std::max({i, secret->from - 1, done - lookedAtAgain});
    }
    return done == 0 ? text : masked.append(QStringView(text).sliced(done));
}

} // namespace

QString maskSecrets(const QString& text)
{
    // A mask changes how the text around it reads. Only text that was built for the purpose does not settle.
    constexpr int mostPasses = 6;
    QString masked = text;
    for (int pass = 0; pass < mostPasses; ++pass) {
        QString next = maskedOnce(masked);
        if (next == masked)
            return masked;
        masked = std::move(next);
    }
    return "***";
}

} // namespace qs
