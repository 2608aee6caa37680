#include "models/notices/incidenttracker.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QSet>
#include <QUuid>

namespace qs {

std::vector<Trouble> troublesOf(const std::vector<Alert>& alerts, const QString& blind)
{
    constexpr qsizetype symptomsNamed = 5;
    std::vector<Trouble> troubles;
    bool anyConfirmed = false;
    // Open alerts come first, each root cause followed by its symptoms.
    for (const Alert& alert : alerts) {
        const Finding& finding = alert.finding;
        if (!alert.isOpen())
            break;
        if (alert.causes.empty() || troubles.empty())
            troubles.push_back(
                {{},
                 alert.rule,
                 finding.subject.name,
                 Severity::Info,
                 finding.summary,
                 say("%1\nNext: %2\n%3", finding.cause, finding.nextStep, alert.coincidence()).trimmed()});
        else if (troubles.back().members.size() <= symptomsNamed)
            troubles.back().detail += "\nSymptom: " + finding.summary;
        troubles.back().members << say("%1/%2/%3", alert.rule, finding.subject.table, finding.subject.name);
        troubles.back().severity = std::max(troubles.back().severity, finding.severity);
        anyConfirmed = anyConfirmed || (!alert.unconfirmed && finding.severity > Severity::Info);
    }
    std::erase_if(troubles, [](const Trouble& trouble) { return trouble.severity == Severity::Info; });
    if (!blind.isEmpty() && !anyConfirmed)
        troubles.push_back(
            {{"cannot-see"}, "cannot-see", "source", Severity::Warning, blind, "No alert can be trusted meanwhile."});
    return troubles;
}

NoticeStage TrackedIncident::nextFor(const QString& channel, bool criticalOnly) const
{
    const NoticeStage already = sent.value(channel);
    const bool concerns = announced >= (criticalOnly ? NoticeStage::Critical : NoticeStage::Warning);
    // A trigger that could not be delivered in time still goes out, before its resolve.
    if (already == NoticeStage::Nothing)
        return concerns && !acknowledged ? announced : NoticeStage::Nothing;
    const NoticeStage wanted = resolved ? NoticeStage::Resolved : acknowledged ? NoticeStage::Acknowledged : announced;
    return wanted > already ? wanted : NoticeStage::Nothing;
}

TrackedIncident& IncidentTracker::incidentFor(const Trouble& trouble, const Sighting& sighting)
{
    TrackedIncident* found = nullptr;
    for (TrackedIncident& incident : incidents) {
        const auto shared = [&](const QString& member) { return incident.trouble.members.contains(member); };
        if (incident.source != sighting.source || incident.resolved ||
            std::none_of(trouble.members.begin(), trouble.members.end(), shared))
            continue;
        if (!found || incident.announced > found->announced)
            found = &incident;
        // A cause that shows late joins them; those already announced stay open as long as it does.
        if (incident.announced != NoticeStage::Nothing) {
            incident.clearSince.reset();
            incident.seenAt = sighting.at;
        }
    }
    return found ? *found
                 : incidents.emplace_back(TrackedIncident{.id = QUuid::createUuid().toString(QUuid::WithoutBraces),
                                                          .source = sighting.source,
                                                          .since = sighting.at});
}

void IncidentTracker::track(const Sighting& sighting, Seconds wait)
{
    const Instant now = sighting.at;
    const bool silenced = silencedUntil.value(sighting.source) > now;
    QSet<QString> described;
    for (const Trouble& trouble : sighting.troubles) {
        TrackedIncident& incident = incidentFor(trouble, sighting);
        QStringList members = incident.trouble.members + trouble.members;
        members.removeDuplicates();
        // Once announced, it keeps the name of its root cause, unless it gets worse.
        const NoticeStage level = trouble.severity == Severity::Critical ? NoticeStage::Critical : NoticeStage::Warning;
        if (level > incident.announced && !described.contains(incident.id))
            incident.trouble = trouble;
        described << incident.id;
        incident.trouble.members = members;
        incident.sourceName = sighting.sourceName;
        incident.seenAt = now;
        incident.clearSince.reset();
        // The clock may have been set back.
        incident.since = std::min(incident.since, now);
        if (now - incident.since >= wait && !silenced && !incident.acknowledged)
            incident.announced = std::max(incident.announced, level);
    }
    for (TrackedIncident& incident : incidents) {
        if (incident.source != sighting.source || incident.seenAt == now || incident.resolved ||
            incident.seenAt < sighting.trustedFrom)
            continue;
        const Instant clearSince = std::min(incident.clearSince.value_or(now), now);
        incident.clearSince = clearSince;
        incident.resolved = now - clearSince >= wait || incident.announced == NoticeStage::Nothing;
    }
    // A resolve has a day to be delivered.
    std::erase_if(incidents, [&](const TrackedIncident& incident) {
        return incident.resolved
                   ? incident.announced == NoticeStage::Nothing || now - incident.clearSince.value_or(now) > 24h
                   : now - incident.seenAt > 30 * 24h;
    });
    silencedUntil.removeIf([&](const auto& entry) { return entry.value() <= now; });
}

void IncidentTracker::acknowledge(const QString& source)
{
    for (TrackedIncident& incident : incidents)
        incident.acknowledged = incident.acknowledged || (incident.source == source && !incident.resolved);
}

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
                            {"told", told}};
    }
    QJsonObject silences;
    for (const auto& [source, until] : silencedUntil.asKeyValueRange())
        silences[source] = epochSeconds(until);
    return {{"format", format}, {"incidents", list}, {"silenced_until", silences}};
}

IncidentTracker IncidentTracker::fromJson(const QJsonObject& json)
{
    const auto instant = [](const QJsonValue& value) { return Instant(Seconds(value.toDouble())); };
    IncidentTracker tracker;
    for (const auto& each : json["incidents"].toArray()) {
        const QJsonObject item = each.toObject();
        TrackedIncident& incident = tracker.incidents.emplace_back(TrackedIncident{
            item["id"].toString(),
            item["source"].toString(),
            item["source_name"].toString(),
            {item["members"].toVariant().toStringList(), item["rule"].toString(), item["subject"].toString(),
             severityNamed(item["severity"].toString()), item["summary"].toString(), item["detail"].toString()},
            instant(item["since"]),
            instant(item["seen_at"]),
            item["clear_since"].isDouble() ? std::optional(instant(item["clear_since"])) : std::nullopt,
            static_cast<NoticeStage>(item["announced"].toInt()),
            item["acknowledged"].toBool(),
            item["resolved"].toBool()});
        const QJsonObject told = item["told"].toObject();
        for (const QString& channel : told.keys())
            incident.sent[channel] = static_cast<NoticeStage>(told[channel].toInt());
    }
    const QJsonObject silences = json["silenced_until"].toObject();
    for (const QString& source : silences.keys())
        tracker.silencedUntil[source] = instant(silences[source]);
    return tracker;
}

} // namespace qs
