#include "models/jobs/payloadfields.h"

#include "models/figures/format.h"
#include "models/jobs/jsontext.h"
#include "models/jobs/payloadtext.h"
#include "models/text/secrets.h"
#include "models/text/valuereader.h"

#include <QRegularExpression>

namespace qs {

namespace {

constexpr QStringView maskedText = u"***";

bool isSameJson(QStringView one, QStringView other)
{
    return one == other || indentPayload(one.toString()) == indentPayload(other.toString());
}

void addEditsBetween(QStringView before, QStringView after, const FieldPath& path, std::vector<FieldEdit>& edits)
{
    if (isSameJson(before, after))
        return;
    QHash<QString, QStringView> old;
    for (const JsonMember& member : jsonMembers(before))
        old[member.key] = member.value;
    const std::vector<JsonMember> members = jsonMembers(after);
    const auto differs = [&](const JsonMember& member) { return !isSameJson(old.value(member.key), member.value); };
    // An array whose elements may have moved is written whole, since a masked value would stay behind in its old place.
    const bool isOneElement = before.startsWith('[') && after.startsWith('[') && old.size() == std::ssize(members) &&
                              std::ranges::count_if(members, differs) == 1;
    if (!isOneElement && !(before.startsWith('{') && after.startsWith('{')))
        return edits.push_back({path, after.toString(), true});
    for (const JsonMember& member : members) {
        if (old.contains(member.key))
            addEditsBetween(old.take(member.key), member.value, path + FieldPath{member.key}, edits);
        else
            edits.push_back({path + FieldPath{member.key}, member.value.toString(), true});
    }
    QStringList removed = old.keys();
    removed.sort();
    for (const QString& key : removed)
        edits.push_back({path + FieldPath{key}, {}, true});
}

} // namespace

std::vector<FieldPath> argumentPaths(const QString& arguments)
{
    std::vector<FieldPath> paths;
    for (const QString& path : arguments.split(',', Qt::SkipEmptyParts))
        paths.push_back(path.trimmed().split('.'));
    return paths;
}

SoughtValue::SoughtValue(const FieldMatch& match) : text(match.value)
{
    static const QRegularExpression shortNumber(R"(\A-?[\d.]{1,15}\z)");
    if (text != text.trimmed() || text.startsWith('{') || text.startsWith('[') || !whyNotJson(text).isEmpty())
        return;
    if (text.startsWith('"'))
        text = textOfJsonString(match.value);
    else
        literal = text;
    isShortNumber = literal.contains(shortNumber);
}

bool hasField(const QString& payload, const FieldMatch& match, const std::vector<FieldPath>& arguments)
{
    if (!whyNotJson(payload).isEmpty())
        return false;
    const SoughtValue sought(match);
    const auto isUnder = [&](const FieldPath& root) {
        const QStringView value = jsonValueAt(payload, root + match.path);
        if (value.startsWith('"'))
            return textOfJsonString(value) == sought.text;
        bool isNumber = false;
        const double number = value.toDouble(&isNumber);
        return !value.isEmpty() &&
               (value == sought.literal || (sought.isShortNumber && isNumber && number == sought.literal.toDouble()));
    };
    return isUnder({}) || std::ranges::any_of(arguments, isUnder);
}

FieldPath pathOfEdit(const QString& payload, const FieldEdit& edit, const std::vector<FieldPath>& arguments)
{
    if (edit.isFromTop)
        return edit.path;
    const auto hasFirstKey = [&](const FieldPath& root) {
        return !jsonValueAt(payload, root + edit.path.mid(0, 1)).isNull();
    };
    const auto isObject = [&](const FieldPath& root) { return jsonValueAt(payload, root).startsWith('{'); };
    auto root = std::ranges::find_if(arguments, hasFirstKey);
    if (root == arguments.end() && !hasFirstKey({}))
        root = std::ranges::find_if(arguments, isObject);
    return root == arguments.end() ? edit.path : *root + edit.path;
}

QString editedPayload(const QString& payload, const std::vector<FieldEdit>& edits,
                      const std::vector<FieldPath>& arguments)
{
    if (payload.isEmpty())
        throw Error("it has no payload");
    if (!whyNotJson(payload).isEmpty())
        throw Error("its payload is not JSON");
    QString edited = payload;
    for (const FieldEdit& edit : edits) {
        const QString name = edit.path.isEmpty() ? "the payload" : '"' + edit.path.join('.') + '"';
        if (const QString why = edit.json.isEmpty() && !edit.path.isEmpty() ? QString() : whyNotJson(edit.json);
            !why.isEmpty())
            throw Error(say("the value for %1 is not JSON (%2)", name, why));
        if ((edit.json.contains(maskedText) || name.contains(maskedText)) && maskSecrets(payload) != payload)
            throw Error(say("the value for %1 has ***, which stands for a secret here and would replace it", name));
        edited = withJsonValue(edited, pathOfEdit(edited, edit, arguments), edit.json);
    }
    return edited;
}

QString maskedJson(const QString& payload)
{
    const QString masked = maskSecrets(payload);
    QString json;
    for (qsizetype i = 0; i < masked.size();) {
        const QStringView rest = QStringView(masked).sliced(i);
        const bool isBare = rest.startsWith(maskedText);
        const qsizetype length = isBare           ? maskedText.size()
                                 : rest[0] == '"' ? ValueReader(rest).endOfString(1, u"\"") + 1
                                                  : 1;
        json.append(isBare ? QStringView(u"\"***\"") : rest.left(length));
        i += length;
    }
    return json;
}

std::vector<FieldEdit> editsBetween(QStringView before, QStringView after)
{
    std::vector<FieldEdit> edits;
    addEditsBetween(before.trimmed(), after.trimmed(), {}, edits);
    return edits;
}

} // namespace qs
