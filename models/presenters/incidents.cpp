#include "models/presenters/incidents.h"

#include "models/alerts/causes.h"
#include "models/alerts/verdict.h"

namespace qs {

namespace {

bool isSymptomOf(const Alert& symptom, const PastIncident& incident)
{
    const auto& causes = symptom.causes.empty() ? symptom.lastCauses : symptom.causes;
    return std::ranges::any_of(incident.alerts, [&](const Alert& cause) {
        return std::ranges::find(causes, cause.key()) != causes.end() &&
               cause.since <= symptom.closedAt.value_or(Instant::max()) &&
               symptom.since <= cause.closedAt.value_or(Instant::max());
    });
}

void sumUp(PastIncident& incident)
{
    std::map<QueueId, Impact> byQueue;
    incident.since = Instant::max();
    Instant end;
    for (const Alert& alert : incident.alerts) {
        byQueue[alert.finding.subject.queue.value_or(QueueId())].cover(alert.impact);
        incident.since = std::min(incident.since, alert.since);
        end = std::max(end, alert.closedAt.value_or(Instant::max()));
    }
    for (const auto& entry : byQueue)
        incident.impact.add(entry.second);
    if (end != Instant::max())
        incident.endedAt = end;
}

bool wasSeenToEnd(const PastIncident& incident)
{
    return incident.endedAt && std::ranges::none_of(incident.alerts, &Alert::unconfirmed);
}

QString describeLength(const PastIncident& incident, TimeRange range)
{
    const Instant end = incident.endedAt.value_or(range.to);
    const QString length = formatDuration(std::max<Seconds>(end - incident.since, 0s));
    if (wasSeenToEnd(incident))
        return say("It was seen for %1, from %2 to %3.", length, formatClock(incident.since), formatClock(end));
    return say("It was seen for %1 from %2, and %3.", length, formatClock(incident.since),
               incident.endedAt ? "its end was not recorded" : "it has not ended");
}

QString describeActions(const PastIncident& incident, const std::vector<JournalEntry>& journal, TimeRange range)
{
    QStringList sentences;
    const Instant end = incident.endedAt.value_or(Instant::max());
    std::optional<Instant> lastBeforeEnd;
    for (const JournalEntry& entry : journal) {
        const bool touches = entry.tables.isEmpty() || std::ranges::any_of(incident.alerts, [&](const Alert& alert) {
                                 const QString& table = alert.finding.subject.table;
                                 return table.isEmpty() || entry.tables.contains(table);
                             });
        if (entry.at < incident.since || entry.at > range.to || !touches || entry.at - 1h > end)
            continue;
        sentences << say("At %1: %2. %3", formatClock(entry.at), entry.summary, entry.result.message).trimmed();
        if (entry.result.status == Result::Done && entry.at <= end)
            lastBeforeEnd = entry.at;
    }
    if (sentences.isEmpty())
        return "No action was run from Queuescope.";
    if (lastBeforeEnd && wasSeenToEnd(incident))
        sentences << say("The incident ended %1 after the last action.", formatDuration(end - *lastBeforeEnd));
    else if (lastBeforeEnd && !incident.endedAt)
        sentences << "The incident has not ended since.";
    return sentences.join(' ');
}

} // namespace

std::vector<PastIncident> incidentsWithin(const std::vector<const Alert*>& alerts, TimeRange range)
{
    std::vector<Alert> within;
    for (const Alert* alert : alerts) {
        if (alert->since > range.to || alert->closedAt.value_or(range.to) < range.from)
            continue;
        within.push_back(*alert);
        within.back().finding = alert->worst;
    }
    // So that a cause is placed before its symptoms look for it.
    std::ranges::stable_sort(within, {}, [](const Alert& alert) { return causeRank(alert.rule); });
    std::vector<PastIncident> incidents;
    for (Alert& alert : within) {
        const auto own = std::ranges::find_if(incidents, [&](const auto& each) { return isSymptomOf(alert, each); });
        (own == incidents.end() ? incidents.emplace_back() : *own).alerts.push_back(std::move(alert));
    }
    std::ranges::for_each(incidents, sumUp);
    std::ranges::stable_sort(incidents, std::greater(), [&](const PastIncident& incident) {
        return std::tuple(incident.alerts.front().finding.matters(), incident.impact.jobsHurt(),
                          std::ranges::max(incident.alerts, {}, &Alert::peak).peak,
                          incident.endedAt.value_or(range.to) - incident.since);
    });
    return incidents;
}

std::vector<std::pair<QString, QString>> accountOf(const PastIncident& incident,
                                                   const Reading<std::vector<JournalEntry>>& journal, TimeRange range)
{
    const Alert& root = incident.alerts.front();
    std::vector<std::pair<QString, QString>> lines{
        {"How long", describeLength(incident, range)},
        {"Impact", incident.impact.describe()},
        {"Why", root.finding.cause},
        {"Just before", root.coincidence()},
        {"What was done", journal.isKnown() ? describeActions(incident, journal.value(), range) : QString()},
        {"Next step", root.finding.nextStep}};
    std::erase_if(lines, [](const auto& line) { return line.second.isEmpty(); });
    return lines;
}

} // namespace qs
