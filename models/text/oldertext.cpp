#include "models/text/oldertext.h"

#include "models/text/secrets.h"
#include "models/text/statementtext.h"

#include <QJsonArray>
#include <QSet>

namespace qs {

namespace {

bool namesStatement(const QString& field)
{
    return field == u"query" || field == u"statement";
}

/// A piece of evidence is [key, json, text] in the history, and an object with those fields in the protocol.
QJsonValue maskedEvidence(const QJsonValue& fact);

QJsonValue maskedField(const QString& field, const QJsonValue& value)
{
    static const QSet<QString> messages{"cause",         "connectionError", "deepestPart", "detail",   "error",
                                        "first_summary", "firstSummary",    "headline",    "key",      "label",
                                        "message",       "reason",          "remark",      "summary",  "text",
                                        "title",         "nextStep",        "next_step",   "waitsFor", "why",
                                        "whyJobsAreOld"};
    if (value.isObject())
        return maskOlderText(value.toObject());
    if (value.isArray()) {
        QJsonArray masked;
        for (const auto& each : value.toArray())
            masked << (field == u"evidence" ? maskedEvidence(each) : maskedField(field, each));
        return masked;
    }
    if (value.isString() && namesStatement(field))
        return withoutLiterals(value.toString());
    return value.isString() && messages.contains(field) ? maskSecrets(value.toString()) : value;
}

QJsonValue maskedEvidence(const QJsonValue& fact)
{
    const QString key = (fact.isArray() ? fact[0] : fact["key"]).toString();
    const auto masked = [&](const QJsonValue& part) { return maskedField(namesStatement(key) ? key : "text", part); };
    if (fact.isArray())
        return QJsonArray{key, masked(fact[1]), masked(fact[2])};
    return QJsonObject{{"key", key}, {"json", masked(fact["json"])}, {"text", masked(fact["text"])}};
}

} // namespace

QJsonObject maskOlderText(QJsonObject json)
{
    for (auto field = json.begin(); field != json.end(); ++field)
        field.value() = maskedField(field.key(), field.value());
    return json;
}

} // namespace qs
