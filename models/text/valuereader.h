#pragma once

#include <QStringView>

#include <initializer_list>
#include <optional>
#include <string_view>

namespace qs {

/// Finds where a value ends, in text of no known format that may have been escaped several times. A value whose end is
/// in doubt, or missing, goes on.
class ValueReader
{
public:
    explicit ValueReader(QStringView text) : m_text(text), m_letters(text.utf16()), m_size(text.size()) {}

    qsizetype size() const { return m_size; }
    /// 0 outside the text.
    char16_t at(qsizetype i) const { return i >= 0 && i < m_size ? m_letters[i] : u'\0'; }
    QStringView between(qsizetype from, qsizetype to) const { return m_text.sliced(from, to - from); }
    bool isOneOf(qsizetype i, std::string_view letters) const;
    /// The length of the first of these that stands here, or 0.
    qsizetype lengthOf(qsizetype i, std::initializer_list<const char*> spellings) const;
    /// The end of the text if it is not there.
    qsizetype find(QStringView part, qsizetype from) const;
    qsizetype skip(qsizetype i, std::string_view letters) const;

    /// The quote that stands here as it is spelled, with its backslashes; or nothing.
    QStringView quoteAt(qsizetype i) const;
    /// Where the closing quote begins.
    qsizetype endOfString(qsizetype from, QStringView quote) const;
    /// A word, or anything in brackets. In JSON a comma ends it too.
    qsizetype endOfBareValue(qsizetype from, bool isJson) const;
    /// Any value of serialize(), whose quotes are spelled like this one.
    qsizetype endOfPhpValue(qsizetype from, QStringView quote) const;

    struct LineStart {
        qsizetype indent = 0;
        bool isFirst = false;
        /// The lines are inside a string, with "\n" between them.
        bool isEscaped = false;
    };
    /// Empty unless the key is the first thing on its line.
    std::optional<LineStart> lineStartOf(qsizetype key) const;
    /// The rest of the line, and the lines below that YAML would take for a part of it.
    qsizetype endOfBlock(qsizetype from, const LineStart& line) const;

private:
    qsizetype endOfPhpString(qsizetype from, qsizetype bytes, QStringView quote) const;
    bool beginsParameter(qsizetype i) const;

    QStringView m_text;
    const char16_t* m_letters;
    qsizetype m_size;
};

} // namespace qs
