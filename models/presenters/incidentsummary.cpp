#include "models/presenters/incidentsummary.h"

#include "models/presenters/checkreport.h"
#include "models/presenters/incidents.h"

#include <map>

namespace qs {

namespace {

QString codeSpan(const QString& text)
{
    return text.isEmpty() ? text : '`' + oneLine(text).replace('`', '\'') + '`';
}

std::vector<QueueId> troubledQueues(const SourceView& monitor, const std::vector<Alert>& alerts)
{
    constexpr size_t mostCharted = 4;
    std::map<QueueId, std::pair<int, qint64>> weights;
    for (const QueueId& id : monitor.queues()) {
        const QueueStats* stats = monitor.latest().queue(id);
        weights[id].second = stats ? stats->ready.ifKnown().value_or(0) : 0;
    }
    for (const Alert& alert : alerts) {
        const Finding& finding = alert.finding;
        if (finding.subject.queue)
            weights[*finding.subject.queue].first +=
                &alert == &alerts.front() ? 100'000 : 100 * (1 + static_cast<int>(alert.peak));
        for (auto& [id, weight] : weights)
            weight.first += finding.tables.contains(id.table) || finding.subject.table == id.table ? 1 : 0;
    }
    std::vector<QueueId> queues;
    std::transform(weights.begin(), weights.end(), std::back_inserter(queues), [](auto& entry) { return entry.first; });
    std::stable_sort(queues.begin(), queues.end(), [&](auto& a, auto& b) { return weights[a] > weights[b]; });
    queues.resize(std::min(queues.size(), mostCharted));
    return queues;
}

} // namespace

IncidentSummary::IncidentSummary(const SourceView& monitor, TimeRange within)
    : source(monitor.source().name), range(within)
{
    const std::vector<PastIncident> incidents = incidentsWithin(monitor.allAlerts(), range);
    for (const PastIncident& incident : incidents)
        alerts.insert(alerts.end(), incident.alerts.begin(), incident.alerts.end());
    for (const Alert& alert : alerts) {
        timeline.push_back({alert.since, say("%1 (%2) was first seen", alert.rule, severityName(alert.peak)),
                            alert.firstSummary.isEmpty() ? alert.finding.subject.name : alert.firstSummary});
        if (alert.closedAt && *alert.closedAt <= range.to)
            timeline.push_back(
                {*alert.closedAt,
                 say(alert.unconfirmed ? "%1 was still open when last recorded, after %2" : "%1 resolved after %2",
                     alert.rule, formatDuration(*alert.closedAt - alert.since)),
                 alert.finding.subject.name});
    }
    for (const Marker& marker : monitor.marks()) {
        if (marker.at >= range.from && marker.at <= range.to)
            timeline.push_back({marker.at, marker.alert.isEmpty() ? "Marker" : "Note", marker.label});
    }
    journalProblem = monitor.journal().reason();
    for (const JournalEntry& entry : monitor.journal().valueOr({})) {
        if (entry.at < range.from || entry.at > range.to)
            continue;
        actions.push_back(entry);
        timeline.push_back(
            {entry.at, say("%1 (%2)", entry.undo ? "Undo" : "Action", statusName(entry.result.status)), entry.summary});
    }
    std::stable_sort(timeline.begin(), timeline.end(), [](const Event& a, const Event& b) { return a.at < b.at; });
    queues = troubledQueues(monitor, alerts);

    for (const Alert& alert : alerts)
        health = std::max(&alert == &alerts.front() ? Health::Info : health, healthOf(alert.peak));
    const QString blind = monitor.history().isEmpty() ? QString() : whyBlind(monitor);
    if (!alerts.empty() && alerts.front().finding.matters()) {
        headline = asSentence(alerts.front().finding.summary, alerts.front().finding.subject);
        account = accountOf(incidents.front(), monitor.journal(), range);
    } else {
        health = blind.isEmpty() ? Health::Info : Health::Unknown;
        headline =
            blind.isEmpty() ? "No warning is on record for this time. A gap in the charts was not watched." : blind;
    }
}

QString IncidentSummary::toMarkdown() const
{
    constexpr size_t mostEvents = 20;
    QString text = say("**Queue report** for %1, %2 to %3\n\n%4\n", codeSpan(source), formatDate(range.from),
                       formatDate(range.to, true), codeSpan(headline));
    for (const auto& [label, words] : account)
        text += say("\n**%1:** %2\n", label, codeSpan(words));
    text += timeline.empty() ? "" : "\n**Timeline**\n";
    for (size_t i = 0; i < std::min(timeline.size(), mostEvents); ++i)
        text += say("- %1 %2: %3\n", formatClock(timeline[i].at), timeline[i].what, codeSpan(timeline[i].detail));
    if (timeline.size() > mostEvents)
        text += say("- and %1 more\n", timeline.size() - mostEvents);
    if (!journalProblem.isEmpty())
        text += say("\n**Actions** are not known: %1\n", codeSpan(journalProblem));
    for (const JournalEntry& action : actions) {
        text += say("\n**Proof** of %1\n", codeSpan(action.action));
        for (const Measurement& each : action.result.proof) {
            if (!each.before.contains('\n'))
                text += say("- %1: %2 → %3\n", codeSpan(each.what), codeSpan(each.before), codeSpan(each.after));
        }
    }
    return text;
}

} // namespace qs
