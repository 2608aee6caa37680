#include "models/notices/incidenttracker.h"

#include <QSet>
#include <QUuid>

namespace qs {

std::vector<Trouble> troublesOf(const std::vector<Alert>& alerts, const QString& blind,
                                const std::vector<QueueId>& queues)
{
    constexpr qsizetype symptomsNamed = 5;
    std::vector<Trouble> troubles;
    bool anyConfirmed = false;
    // Open alerts come first, each root cause followed by its symptoms.
    for (const Alert& alert : alerts) {
        const Finding& finding = alert.finding;
        if (!alert.isOpen())
            break;
        if (alert.isProvisional)
            continue;
        if (alert.causes.empty() || troubles.empty())
            troubles.push_back({{},
                                alert.rule,
                                finding.subject.name,
                                Severity::Info,
                                finding.summary,
                                say("%1\nNext: %2\n%3", finding.cause, finding.nextStep, alert.coincidence()).trimmed(),
                                finding.subject.table,
                                finding.subject.queue ? finding.subject.queue->withSchema() : QString(),
                                alert.id(),
                                {},
                                !finding.lacksCause,
                                finding.explanation.onset});
        else if (troubles.back().members.size() <= symptomsNamed)
            troubles.back().detail += "\nSymptom: " + finding.summary;
        troubles.back().members << say("%1/%2/%3", alert.rule, finding.subject.table, finding.subject.name);
        for (const QueueId& queue : finding.subject.queue ? std::vector{*finding.subject.queue} : finding.delays)
            troubles.back().queues << queue.withSchema();
        // A lock stops every queue of its table, whatever their figures show.
        for (const QueueId& queue : queues) {
            if (!finding.subject.queue && finding.delays.empty() &&
                (queue.table == finding.subject.table || finding.tables.contains(queue.table)))
                troubles.back().queues << queue.withSchema();
        }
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
    // A trigger that could not be delivered in time still goes out, before its resolve. A channel that was
    // added after the end is told nothing.
    if (already == NoticeStage::Nothing)
        return concerns && !acknowledged && (!resolved || sent.contains(channel)) ? announced : NoticeStage::Nothing;
    const NoticeStage wanted = resolved ? NoticeStage::Resolved : acknowledged ? NoticeStage::Acknowledged : announced;
    return wanted > already || (wanted == announced && owedCause.contains(channel)) ? wanted : NoticeStage::Nothing;
}

void TrackedIncident::noteSent(const QString& channel, NoticeStage what, bool toldCause)
{
    sent[channel] = what;
    owedCause.removeAll(channel);
    if (trouble.hasCause && !toldCause)
        owedCause << channel;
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

/// Both lists, without the oldest of the earlier names: under one lasting cause, queues can come and go without end.
static QStringList withLatest(const QStringList& earlier, const QStringList& latest)
{
    constexpr qsizetype mostEarlier = 2000;
    const QSet<QString> present(latest.begin(), latest.end());
    QStringList all;
    qsizetype tooMany = earlier.size() - mostEarlier;
    for (const QString& name : earlier) {
        if (present.contains(name) || tooMany-- <= 0)
            all << name;
    }
    all += latest;
    all.removeDuplicates();
    return all;
}

void IncidentTracker::track(const Sighting& sighting, Seconds wait)
{
    const Instant now = sighting.at;
    QSet<QString> described;
    for (const Trouble& trouble : sighting.troubles) {
        TrackedIncident& incident = incidentFor(trouble, sighting);
        const QStringList members = withLatest(incident.trouble.members, trouble.members);
        const QStringList queues = withLatest(incident.trouble.queues, trouble.queues);
        // Once announced, it keeps the name of its root cause, unless it gets worse or a cause is found at last.
        const NoticeStage level = trouble.severity == Severity::Critical ? NoticeStage::Critical : NoticeStage::Warning;
        const bool gainsCause = trouble.hasCause && !incident.trouble.hasCause;
        if ((level > incident.announced || gainsCause) && !described.contains(incident.id)) {
            const bool hadCause = incident.trouble.hasCause && incident.announced != NoticeStage::Nothing;
            incident.trouble = trouble;
            incident.trouble.hasCause = trouble.hasCause || hadCause;
            for (const auto& [channel, told] : incident.sent.asKeyValueRange()) {
                if (gainsCause && told != NoticeStage::Nothing && !isSilenced(trouble, sighting))
                    incident.owedCause << channel;
            }
        }
        described << incident.id;
        incident.trouble.members = members;
        incident.trouble.queues = queues;
        incident.sourceName = sighting.sourceName;
        incident.seenAt = now;
        incident.clearSince.reset();
        // The clock may have been set back.
        incident.since = std::min(incident.since, now);
        // The wait is for the cause to show. With one that was measured, it runs from when the trouble began.
        const Instant began = trouble.hasCause ? std::min(incident.since, trouble.onset.value_or(now)) : incident.since;
        if (now - began >= wait && !isSilenced(trouble, sighting) && !incident.acknowledged)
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
    std::erase_if(incidents, [&](const TrackedIncident& incident) {
        return incident.resolved ? incident.announced == NoticeStage::Nothing ||
                                       now - incident.clearSince.value_or(now) > TrackedIncident::keptFor
                                 : now - incident.seenAt > 30 * 24h;
    });
    for (std::vector<Silence>& own : silences)
        std::erase_if(own, [&](const Silence& silence) { return silence.until <= now; });
    silences.removeIf([](const auto& entry) { return entry.value().empty(); });
}

bool IncidentTracker::isSilenced(const Trouble& trouble, const Sighting& sighting) const
{
    return std::ranges::any_of(silences.value(sighting.source), [&](const Silence& silence) {
        return silence.until > sighting.at && (silence.queue.isEmpty() || silence.queue == trouble.queue) &&
               (silence.rule.isEmpty() || silence.rule == trouble.rule);
    });
}

void IncidentTracker::acknowledge(const QString& source, const QString& by, const QString& id)
{
    for (TrackedIncident& incident : incidents) {
        if (incident.source == source && (id.isEmpty() || incident.id == id) && !incident.resolved &&
            !std::exchange(incident.acknowledged, true))
            incident.acknowledgedBy = by;
    }
}

void IncidentTracker::silence(const QString& source, const Silence& silence)
{
    std::vector<Silence>& own = silences[source];
    std::erase_if(own, [&](const Silence& each) { return each.queue == silence.queue && each.rule == silence.rule; });
    own.push_back(silence);
}

OnCallState IncidentTracker::stateOf(const QString& source, Instant now) const
{
    OnCallState state{.silences = silences.value(source)};
    std::erase_if(state.silences, [&](const Silence& silence) { return silence.until <= now; });
    for (const TrackedIncident& incident : incidents) {
        if (incident.source != source || incident.resolved)
            continue;
        ++(incident.acknowledged ? state.acknowledged : state.unacknowledged);
        if (!incident.acknowledgedBy.isEmpty() && !state.acknowledgedBy.contains(incident.acknowledgedBy))
            state.acknowledgedBy << incident.acknowledgedBy;
    }
    return state;
}

} // namespace qs
