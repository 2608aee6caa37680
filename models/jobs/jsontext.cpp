#include "models/jobs/jsontext.h"

#include "models/figures/format.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace qs {

namespace {

/// Walks over JSON by its grammar, and throws an Error where that is broken.
class JsonScanner
{
public:
    explicit JsonScanner(QStringView text) : m_text(text) {}

    /// Reads the whole text, and returns the members of its outermost value.
    std::vector<JsonMember> document()
    {
        std::vector<JsonMember> members;
        value(0, &members);
        skipSpace();
        if (m_place < m_text.size())
            fail("nothing more");
        return members;
    }

private:
    [[noreturn]] void fail(const char* expected) const
    {
        const QStringView before = m_text.first(m_place);
        throw Error(say("line %1, column %2: expected %3", before.count(u'\n') + 1, m_place - before.lastIndexOf(u'\n'),
                        expected));
    }

    bool take(QStringView letters)
    {
        const bool isThere = m_place < m_text.size() && letters.contains(m_text[m_place]);
        m_place += isThere ? 1 : 0;
        return isThere;
    }

    bool takeAll(QStringView letters)
    {
        const qsizetype from = m_place;
        while (m_place < m_text.size() && letters.contains(m_text[m_place]))
            ++m_place;
        return m_place > from;
    }

    void skipSpace() { takeAll(u" \t\r\n"); }
    QStringView from(qsizetype begin) const { return m_text.sliced(begin, m_place - begin); }

    QStringView value(int depth, std::vector<JsonMember>* members = nullptr)
    {
        constexpr int deepest = 500;
        if (depth > deepest)
            fail("less nesting");
        skipSpace();
        const qsizetype begin = m_place;
        if (take(u"{["))
            container(m_text[begin] == '{', depth, members);
        else if (take(u"\""))
            restOfString();
        else if (!word(u"true") && !word(u"false") && !word(u"null"))
            number();
        return from(begin);
    }

    bool word(QStringView text)
    {
        const bool isThere = m_text.sliced(m_place).startsWith(text);
        m_place += isThere ? text.size() : 0;
        return isThere;
    }

    void number()
    {
        constexpr QStringView digits = u"0123456789";
        take(u"-");
        if (!take(u"0") && !takeAll(digits))
            fail("a value, such as 17, true or text in double quotes");
        if (take(u".") && !takeAll(digits))
            fail("a digit");
        if (take(u"eE")) {
            take(u"+-");
            if (!takeAll(digits))
                fail("a digit");
        }
    }

    void restOfString()
    {
        while (!take(u"\"")) {
            if (m_place == m_text.size() || m_text[m_place] < u' ')
                fail("a closing double quote");
            if (m_text[m_place++] != '\\' || take(u"\"\\/bfnrt"))
                continue;
            constexpr QStringView hex = u"0123456789abcdefABCDEF";
            if (!(take(u"u") && take(hex) && take(hex) && take(hex) && take(hex)))
                fail(R"(an escape, such as \\ or \n)");
        }
    }

    void container(bool isObject, int depth, std::vector<JsonMember>* members)
    {
        const QStringView end = isObject ? u"}" : u"]";
        skipSpace();
        for (bool isFirst = true; !take(end); isFirst = false) {
            if (!isFirst && !take(u","))
                fail(isObject ? R"("," or "}")" : R"("," or "]")");
            skipSpace();
            const qsizetype begin = m_place;
            const QStringView key = isObject ? keyAndColon() : QStringView();
            const QStringView own = value(depth + 1);
            if (members)
                members->push_back(
                    {isObject ? textOfJsonString(key) : QString::number(members->size()), from(begin), own});
            skipSpace();
        }
    }

    QStringView keyAndColon()
    {
        const qsizetype begin = m_place;
        if (!take(u"\""))
            fail("a name in double quotes");
        restOfString();
        const QStringView key = from(begin);
        skipSpace();
        if (!take(u":"))
            fail(R"(":")");
        return key;
    }

    QStringView m_text;
    qsizetype m_place = 0;
};

/// Of two with the same key, parsers take the last.
std::optional<size_t> placeOfMember(const std::vector<JsonMember>& members, const QString& key)
{
    for (size_t place = members.size(); place-- > 0;) {
        if (members[place].key == key)
            return place;
    }
    return std::nullopt;
}

/// The pointers are into the text.
QString spliced(QStringView text, const QChar* from, const QChar* to, const QString& instead)
{
    return QStringView(text.begin(), from).toString() + instead + QStringView(to, text.end()).toString();
}

QString withoutMember(QStringView json, const std::vector<JsonMember>& members, size_t place)
{
    const QStringView whole = members[place].whole;
    if (place > 0)
        return spliced(json, members[place - 1].whole.end(), whole.end(), {});
    return spliced(json, whole.begin(), members.size() > 1 ? members[1].whole.begin() : whole.end(), {});
}

QString withValueFrom(QStringView json, const FieldPath& path, qsizetype step, const QString& value)
{
    if (step == path.size())
        return value;
    const QString& key = path[step];
    const QString here = step == 0 ? "the payload" : '"' + path.first(step).join('.') + '"';
    const std::vector<JsonMember> members = jsonMembers(json);
    if (const auto place = placeOfMember(members, key)) {
        if (value.isEmpty() && step + 1 == path.size())
            return withoutMember(json, members, *place);
        const QStringView old = members[*place].value;
        return spliced(json, old.begin(), old.end(), withValueFrom(old, path, step + 1, value));
    }
    if (value.isEmpty())
        return json.toString();
    const QStringView own = json.trimmed();
    if (own == u"null" && step > 0)
        return withValueFrom(u"{}", path, step, value);
    const bool isObject = own.startsWith('{');
    if (!isObject && !own.startsWith('['))
        throw Error(say("%1 is not an object", here));
    if (!isObject && key != QString::number(members.size()))
        throw Error(say(R"(%1 is an array of %2, and has no place "%3")", here, members.size(), key));
    const QChar* end = members.empty() ? own.begin() + 1 : members.back().whole.end();
    return spliced(json, end, end,
                   say("%1%2%3", members.empty() ? "" : ",", isObject ? QString(jsonString(key) + ':') : QString(),
                       withValueFrom(u"{}", path, step + 1, value)));
}

} // namespace

QString whyNotJson(QStringView text)
{
    try {
        JsonScanner(text).document();
        return {};
    } catch (const Error& error) {
        return error.message();
    }
}

QString jsonString(const QString& text)
{
    return QString::fromUtf8(QJsonDocument(QJsonArray{text}).toJson(QJsonDocument::Compact)).mid(1).chopped(1);
}

QString textOfJsonString(QStringView json)
{
    if (!json.contains('\\'))
        return json.sliced(1).chopped(1).toString();
    return QJsonDocument::fromJson('[' + json.toUtf8() + ']')[0].toString();
}

std::vector<JsonMember> jsonMembers(QStringView json)
{
    return JsonScanner(json).document();
}

QStringView jsonValueAt(QStringView json, const FieldPath& path)
{
    for (const QString& key : path) {
        const std::vector<JsonMember> members = jsonMembers(json);
        const auto place = placeOfMember(members, key);
        if (!place)
            return {};
        json = members[*place].value;
    }
    return json.trimmed();
}

QString withJsonValue(QStringView json, const FieldPath& path, const QString& value)
{
    return withValueFrom(json, path, 0, value);
}

} // namespace qs
