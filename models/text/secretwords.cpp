#include "models/text/secretwords.h"

#include <QString>

#include <algorithm>
#include <span>
#include <string>

namespace qs {

namespace {

/// In lower case, with a space on both sides of each word: " x api key " for X-ApiKey.
std::string spacedWordsOf(QStringView name)
{
    std::string words = " ";
    for (qsizetype i = 0; i < name.size(); ++i) {
        const bool isLetter = isAsciiLetter(name[i].unicode());
        const bool beginsWord = name[i].isUpper() && i > 0 && name[i - 1].isLower();
        if ((!isLetter || beginsWord) && words.back() != ' ')
            words += ' ';
        if (isLetter)
            words += name[i].toLower().toLatin1();
    }
    return words.back() == ' ' ? words : words + ' ';
}

bool isAnyOf(QStringView word, std::span<const char* const> words)
{
    return std::ranges::any_of(
        words, [&](const char* each) { return word.compare(QLatin1String(each), Qt::CaseInsensitive) == 0; });
}

/// A word as a dictionary has it, a short abbreviation, or a count.
bool isPlainWord(QStringView word)
{
    const auto all = [](QStringView part, auto test) { return std::all_of(part.begin(), part.end(), test); };
    if (word.size() > 12)
        return false;
    if (word.front().isDigit())
        return (word.size() <= 3 || word.contains(',')) && all(word, [](QChar c) { return c.isDigit() || c == ','; });
    return all(word, [](QChar each) { return each.isLetter() || each == '\''; }) &&
           (all(word.sliced(1), [](QChar each) { return !each.isUpper(); }) ||
            (word.size() <= 4 && all(word, [](QChar each) { return each.isUpper(); })));
}

} // namespace

KeyKind kindOfKey(QStringView name)
{
    // One with spaces counts only as a whole word.
    static constexpr std::string_view passwords[]{"password",   "passwd", "passphrase", "passcode", "pwd",
                                                  "cardnumber", " pass ", " pw ",       " pin ",    " otp ",
                                                  " ssn ",      " cvv ",  " cvc "};
    static constexpr std::string_view tokens[]{
        "secret",     "token",      "authorization",   "credential", "cookie",     "sessionid",     "signature",
        "apikey",     "accesskey",  "privatekey",      "signingkey", "secretkey",  "encryptionkey", "licensekey",
        "masterkey",  "appkey",     "subscriptionkey", "authkey",    "accountkey", "clientkey",     "sshkey",
        "sessionkey", "servicekey", " auth ",          " jwt "};
    static constexpr std::string_view otherEndings[]{" error ",  " errors ", " exception ", " count ", " type ",
                                                     " length ", " at ",     " in ",        " ttl ",   " job "};
    static constexpr std::string_view complaints[]{" invalid ", " missing ", " expired ", " bad ", " wrong ", " no "};

    const std::string words = spacedWordsOf(name);
    std::string letters = words;
    std::erase(letters, ' ');
    const auto isInName = [&](std::string_view part) {
        return (part[0] == ' ' ? words : letters).find(part) != std::string::npos;
    };
    if (!std::ranges::any_of(passwords, isInName) && !std::ranges::any_of(tokens, isInName))
        return KeyKind::Ordinary;
    if (letters.ends_with('s') && !letters.ends_with("ss"))
        letters.pop_back();
    const auto endsName = [&](std::string_view part) { return (part[0] == ' ' ? words : letters).ends_with(part); };
    if (std::ranges::any_of(otherEndings, endsName))
        return KeyKind::Ordinary;
    if (std::ranges::any_of(complaints, [&](std::string_view word) { return words.starts_with(word); }))
        return KeyKind::Related;
    return std::ranges::any_of(passwords, endsName) ? KeyKind::Password
           : std::ranges::any_of(tokens, endsName)  ? KeyKind::Token
                                                    : KeyKind::Related;
}

bool standsForNoValue(QStringView word)
{
    static constexpr const char* constants[]{"", "?", "null", "nil", "none", "undefined", "true", "false"};
    return isAnyOf(word, constants) || (word.startsWith('$') && word.size() <= 3 && word.back().isDigit());
}

bool isPartOfMessage(QStringView word, KeyKind kind, bool hasWordAfter)
{
    static constexpr const char* usual[]{
        "yes",     "no",      "is",      "not",      "must",         "can't",  "cannot", "expired",       "invalid",
        "missing", "revoked", "timeout", "required", "unauthorized", "denied", "failed", "forbidden",     "empty",
        "token",   "tokens",  "auth",    "scheme",   "realm",        "header", "error",  "authentication"};
    if (word.endsWith('.') || word.endsWith(':')) {
        hasWordAfter = hasWordAfter || word.endsWith(':');
        word.chop(1);
    }
    if (standsForNoValue(word) || isAnyOf(word, usual))
        return true;
    if (kind == KeyKind::Password)
        return false;
    return std::none_of(word.begin(), word.end(), [](QChar each) { return each.isLetterOrNumber(); }) ||
           (isPlainWord(word) && (hasWordAfter || kind == KeyKind::Related));
}

qsizetype lengthOfKnownKey(QStringView text)
{
    struct Form {
        QStringView prefix;
        /// What must follow a prefix that other words have too, unless the text ends first.
        qsizetype shortestRest = 1;
    };
    // The last two are base64: of any JSON, such as a JWT, and of a Symfony message that holds binary data.
    static constexpr Form forms[]{{u"sk_live_"}, {u"sk_test_"},
                                  {u"rk_live_"}, {u"rk_test_"},
                                  {u"whsec_"},   {u"sk-", 16},
                                  {u"ghp_"},     {u"gho_"},
                                  {u"ghu_"},     {u"ghs_"},
                                  {u"ghr_"},     {u"github_pat_"},
                                  {u"glpat-"},   {u"xoxb-"},
                                  {u"xoxp-"},    {u"xoxa-"},
                                  {u"xapp-"},    {u"AKIA"},
                                  {u"AIza"},     {u"ya29."},
                                  {u"SG.", 16},  {u"shpat_"},
                                  {u"dop_v1_"},  {u"npm_", 30},
                                  {u"hf_", 30},  {u"hooks.slack.com", 10},
                                  {u"eyJ"},      {u"TzozNjpcIlN5bWZvbn"}};
    const char16_t* const letters = text.utf16();
    for (const Form& form : forms) {
        if (form.prefix.utf16()[0] != letters[0] || !text.startsWith(form.prefix))
            continue;
        qsizetype end = form.prefix.size();
        while (end < text.size() && (isAsciiAlphanumeric(letters[end]) || QStringView(u"_-.+/=").contains(text[end]) ||
                                     text.sliced(end).startsWith(u"\\/")))
            ++end;
        const qsizetype needed = form.prefix.size() + (end == text.size() ? 1 : form.shortestRest);
        end -= text[end - 1] == '.' ? 1 : 0;
        if (end >= needed)
            return end;
    }
    return 0;
}

} // namespace qs
