#pragma once

#include <QStringView>

// What maskSecrets() knows of single words.
namespace qs {

enum class KeyKind {
    Ordinary,
    /// It has a secret's name in it, but may be about something else: `password_reset`, `InvalidToken`.
    Related,
    /// A machine made the value, so a plain word is not it.
    Token,
    /// Any word may be the value.
    Password
};

KeyKind kindOfKey(QStringView name);

/// As `null` or `$1`.
bool standsForNoValue(QStringView word);
/// Whether the word after such a key is part of a message, as in "cannot fetch token: connection refused".
bool isPartOfMessage(QStringView word, KeyKind kind, bool hasWordAfter);

/// The length of the well-known key that the text begins with, or 0.
qsizetype lengthOfKnownKey(QStringView text);

constexpr bool isAsciiDigit(char16_t each)
{
    return each >= '0' && each <= '9';
}

constexpr bool isAsciiLetter(char16_t each)
{
    return (each >= 'a' && each <= 'z') || (each >= 'A' && each <= 'Z');
}

constexpr bool isAsciiAlphanumeric(char16_t each)
{
    return isAsciiLetter(each) || isAsciiDigit(each);
}

} // namespace qs
