#include "models/alerts/alertrecord.h"

#include <QJsonArray>
#include <QJsonObject>

namespace qs {

namespace {

QJsonObject subjectToRecord(const Subject& subject)
{
    QJsonObject record{{"name", subject.name}, {"table", subject.table}};
    if (const auto& queue = subject.queue)
        record["queue"] = QJsonArray{queue->system, queue->table, queue->name};
    return record;
}

Subject subjectFromRecord(const QJsonValue& record)
{
    Subject subject{record["name"].toString(), record["table"].toString()};
    if (const QJsonValue queue = record["queue"]; queue.isArray())
        subject.queue = {queue[0].toString(), queue[1].toString(), queue[2].toString()};
    return subject;
}

} // namespace

QJsonObject alertToRecord(const Alert& alert)
{
    const Finding& finding = alert.finding;
    QJsonArray evidence;
    for (const Fact& fact : finding.evidence)
        evidence.append(QJsonArray{fact.key, fact.json, fact.text});
    QJsonArray causes;
    for (const AlertKey& cause : alert.causes)
        causes.append(QJsonArray{cause.rule, subjectToRecord(cause.subject)});
    return {{"rule", alert.rule},
            {"subject", subjectToRecord(finding.subject)},
            {"severity", severityName(alert.peak)},
            {"since", epochSeconds(alert.since)},
            {"closed_at", alert.closedAt ? epochSeconds(*alert.closedAt) : QJsonValue()},
            {"summary", finding.summary},
            {"cause", finding.cause},
            {"next_step", finding.nextStep},
            {"sql", finding.sql},
            {"tables", QJsonArray::fromStringList(finding.tables)},
            {"evidence", evidence},
            {"causes", causes}};
}

Alert alertFromRecord(const QJsonObject& record)
{
    const Severity severity = severityNamed(record["severity"].toString());
    Alert alert{.rule = record["rule"].toString(),
                .finding = {.subject = subjectFromRecord(record["subject"]),
                            .severity = severity,
                            .summary = record["summary"].toString(),
                            .cause = record["cause"].toString(),
                            .nextStep = record["next_step"].toString(),
                            .sql = record["sql"].toString(),
                            .tables = record["tables"].toVariant().toStringList()},
                .peak = severity,
                .since = Instant(Seconds(record["since"].toDouble()))};
    if (record["closed_at"].isDouble())
        alert.closedAt = Instant(Seconds(record["closed_at"].toDouble()));
    for (const auto& each : record["evidence"].toArray()) {
        const QJsonArray fact = each.toArray();
        alert.finding.evidence.emplace_back(fact[0].toString(), fact[2].toString()).json = fact[1];
    }
    for (const auto& each : record["causes"].toArray())
        alert.causes.push_back({each.toArray().at(0).toString(), subjectFromRecord(each.toArray().at(1))});
    return alert;
}

} // namespace qs
