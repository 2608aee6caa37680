#include "models/notices/incidenttracker.h"
#include "models/text/oldertext.h"

#include <QJsonArray>

// The format of notices.json. A key may be added within a format, since earlier releases ignore it.
namespace qs {

QJsonObject IncidentTracker::toJson() const
{
    QJsonArray list;
    for (const TrackedIncident& incident : incidents) {
        QJsonObject told;
        for (const auto& [channel, what] : incident.sent.asKeyValueRange())
            told[channel] = static_cast<int>(what);
        const Trouble& trouble = incident.trouble;
        list << QJsonObject{{"id", incident.id},
                            {"source", incident.source},
                            {"source_name", incident.sourceName},
                            {"members", QJsonArray::fromStringList(trouble.members)},
                            {"rule", trouble.rule},
                            {"subject", trouble.subject},
                            {"severity", severityName(trouble.severity)},
                            {"summary", trouble.summary},
                            {"detail", trouble.detail},
                            {"since", epochSeconds(incident.since)},
                            // To the minute, or the file would change at every poll.
                            {"seen_at", epochSeconds(std::chrono::floor<std::chrono::minutes>(incident.seenAt))},
                            {"clear_since", incident.clearSince ? epochSeconds(*incident.clearSince) : QJsonValue()},
                            {"announced", static_cast<int>(incident.announced)},
                            {"acknowledged", incident.acknowledged},
                            {"resolved", incident.resolved},
                            {"told", told},
                            {"table", trouble.table},
                            {"queue", trouble.queue},
                            {"alert", trouble.alertId},
                            {"queues", QJsonArray::fromStringList(trouble.queues)},
                            {"escalated_on", QJsonArray::fromStringList(incident.escalatedOn)},
                            {"has_cause", trouble.hasCause},
                            {"owed_cause", QJsonArray::fromStringList(incident.owedCause)},
                            {"key_digests", QJsonArray::fromStringList(incident.keyDigests)},
                            {"acknowledged_by", incident.acknowledgedBy}};
    }
    QJsonObject wholeSources;
    QJsonArray all;
    for (const auto& [source, own] : silences.asKeyValueRange()) {
        for (const Silence& silence : own) {
            if (silence.isOfWholeSource())
                wholeSources[source] = epochSeconds(silence.until);
            all << QJsonObject{{"source", source},
                               {"queue", silence.queue},
                               {"rule", silence.rule},
                               {"until", epochSeconds(silence.until)},
                               {"by", silence.by}};
        }
    }
    return {
        {"format", format}, {"masked", true}, {"incidents", list}, {"silenced_until", wholeSources}, {"silences", all}};
}

IncidentTracker IncidentTracker::fromJson(const QJsonObject& json)
{
    const auto instant = [](const QJsonValue& value) { return Instant(Seconds(value.toDouble())); };
    IncidentTracker tracker;
    for (const auto& each : json["incidents"].toArray()) {
        const QJsonObject item = json["masked"].toBool() ? each.toObject() : maskOlderText(each.toObject());
        TrackedIncident& incident = tracker.incidents.emplace_back(TrackedIncident{
            item["id"].toString(),
            item["source"].toString(),
            item["source_name"].toString(),
            {item["members"].toVariant().toStringList(), item["rule"].toString(), item["subject"].toString(),
             severityNamed(item["severity"].toString()), item["summary"].toString(), item["detail"].toString(),
             item["table"].toString(), item["queue"].toString(), item["alert"].toString(),
             item["queues"].toVariant().toStringList()},
            instant(item["since"]),
            instant(item["seen_at"]),
            item["clear_since"].isDouble() ? std::optional(instant(item["clear_since"])) : std::nullopt,
            static_cast<NoticeStage>(item["announced"].toInt()),
            item["acknowledged"].toBool(),
            item["resolved"].toBool()});
        incident.escalatedOn = item["escalated_on"].toVariant().toStringList();
        incident.trouble.hasCause = item["has_cause"].toBool(true);
        incident.owedCause = item["owed_cause"].toVariant().toStringList();
        incident.keyDigests = item["key_digests"].toVariant().toStringList();
        incident.acknowledgedBy = item["acknowledged_by"].toString();
        const QJsonObject told = item["told"].toObject();
        for (const QString& channel : told.keys())
            incident.sent[channel] = static_cast<NoticeStage>(told[channel].toInt());
    }
    const QJsonObject wholeSources = json["silenced_until"].toObject();
    for (const QString& source : wholeSources.keys())
        tracker.silence(source, {.until = instant(wholeSources[source])});
    for (const auto& each : json["silences"].toArray()) {
        const QJsonObject item = each.toObject();
        tracker.silence(item["source"].toString(), {item["queue"].toString(), item["rule"].toString(),
                                                    instant(item["until"]), item["by"].toString()});
    }
    return tracker;
}

} // namespace qs
