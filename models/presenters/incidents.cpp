#include "models/presenters/incidents.h"

#include "models/alerts/causes.h"
#include "models/alerts/stories.h"
#include "models/alerts/verdict.h"

#include <map>
#include <numeric>

namespace qs {

namespace {

bool overlapInTime(const Alert& a, const Alert& b)
{
    return a.since <= b.closedAt.value_or(Instant::max()) && b.since <= a.closedAt.value_or(Instant::max());
}

/// For each alert, the place of its root cause.
std::vector<size_t> rootsOf(const std::vector<const Alert*>& alerts)
{
    QHash<AlertKey, std::vector<size_t>> places;
    for (size_t i = 0; i < alerts.size(); ++i)
        places[alerts[i]->key()].push_back(i);
    std::vector<size_t> causeOf(alerts.size());
    std::iota(causeOf.begin(), causeOf.end(), 0);
    const auto rootOf = [&](size_t place) {
        while (causeOf[place] != place)
            place = causeOf[place];
        return place;
    };
    for (size_t i = 0; i < alerts.size(); ++i) {
        const Alert& symptom = *alerts[i];
        for (const AlertKey& key : symptom.causes.empty() ? symptom.lastCauses : symptom.causes) {
            for (const size_t cause : places[key]) {
                // Two with one culprit may each have been the other's cause at some time.
                if (causeOf[i] == i && overlapInTime(*alerts[cause], symptom) && rootOf(cause) != i)
                    causeOf[i] = cause;
            }
        }
    }
    for (size_t i = 0; i < alerts.size(); ++i)
        causeOf[i] = rootOf(i);
    return causeOf;
}

void sumUp(AlertGroup& incident)
{
    std::stable_sort(incident.alerts.begin() + 1, incident.alerts.end(),
                     [](const Alert* a, const Alert* b) { return causeRank(a->rule) < causeRank(b->rule); });
    std::map<QueueId, Impact> byQueue;
    incident.since = incident.began = Instant::max();
    Instant end;
    for (const Alert* alert : incident.alerts) {
        byQueue[alert->finding.subject.queue.value_or(QueueId())].cover(alert->impact);
        incident.since = std::min(incident.since, alert->since);
        incident.began = std::min(incident.began, alert->began());
        end = std::max(end, alert->closedAt.value_or(Instant::max()));
    }
    for (const auto& entry : byQueue)
        incident.impact.add(entry.second);
    if (end != Instant::max())
        incident.endedAt = end;
}

} // namespace

const Alert& AlertGroup::speaker() const
{
    const auto open = std::ranges::find_if(alerts, &Alert::isOpen);
    return open == alerts.end() ? root() : **open;
}

bool AlertGroup::has(const QString& alertId) const
{
    return std::ranges::any_of(
        alerts, [&](const Alert* alert) { return alertId.startsWith(alert->rule) && alert->id() == alertId; });
}

bool AlertGroup::matters() const
{
    return std::ranges::any_of(
        alerts, [](const Alert* alert) { return alert->peak > Severity::Info || alert->finding.matters(); });
}

bool AlertGroup::wasSeenToEnd() const
{
    return endedAt && std::ranges::none_of(alerts, &Alert::unconfirmed);
}

Health AlertGroup::health() const
{
    Severity worst = Severity::Info;
    for (const Alert* alert : alerts)
        worst = std::max(worst, endedAt ? alert->peak : alert->isOpen() ? alert->finding.severity : worst);
    return healthOf(worst);
}

Health AlertGroup::badge(bool isLive) const
{
    if (endedAt)
        return wasSeenToEnd() ? Health::Healthy : Health::Unknown;
    return !isLive || speaker().unconfirmed ? Health::Unknown : health();
}

QString AlertGroup::state(bool isLive) const
{
    if (endedAt)
        return wasSeenToEnd() ? "Resolved" : "End not seen";
    if (badge(isLive) == Health::Unknown)
        return "Unconfirmed";
    if (std::ranges::all_of(alerts, [](const Alert* alert) { return alert->isClearing || !alert->isOpen(); }))
        return "Clearing";
    return health() == Health::Critical ? "Critical" : health() == Health::Warning ? "Warning" : "Note";
}

QString AlertGroup::headline() const
{
    return asSentence(ownSummary(speaker().finding), speaker().finding.subject);
}

std::vector<QueueId> AlertGroup::queues() const
{
    std::vector<QueueId> found;
    QSet<QueueId> known;
    const auto add = [&](const QueueId& queue) {
        if (!known.contains(queue))
            found.push_back(queue);
        known << queue;
    };
    for (const Alert* alert : alerts) {
        if (alert->finding.subject.queue)
            add(*alert->finding.subject.queue);
        std::ranges::for_each(alert->finding.delays, add);
    }
    return found;
}

std::vector<AlertGroup> groupIntoIncidents(const std::vector<const Alert*>& alerts)
{
    const std::vector<size_t> roots = rootsOf(alerts);
    std::vector<AlertGroup> incidents;
    QHash<size_t, size_t> placeOfRoot;
    for (size_t i = 0; i < alerts.size(); ++i) {
        if (!placeOfRoot.contains(roots[i])) {
            placeOfRoot[roots[i]] = incidents.size();
            incidents.push_back({.alerts = {alerts[roots[i]]}});
        }
        if (roots[i] != i)
            incidents[placeOfRoot[roots[i]]].alerts.push_back(alerts[i]);
    }
    std::ranges::for_each(incidents, sumUp);
    std::ranges::stable_sort(incidents, std::greater(),
                             [](const AlertGroup& each) { return each.endedAt.value_or(Instant::max()); });
    return incidents;
}

std::optional<AlertGroup> incidentWithAlert(const std::vector<const Alert*>& alerts, const QString& alertId)
{
    for (AlertGroup& incident : groupIntoIncidents(alerts)) {
        if (incident.has(alertId))
            return std::move(incident);
    }
    return std::nullopt;
}

std::vector<AlertGroup> incidentsWithin(const std::vector<const Alert*>& alerts, TimeRange range)
{
    std::vector<AlertGroup> incidents = groupIntoIncidents(alerts);
    std::erase_if(incidents, [&](const AlertGroup& each) {
        return each.since > range.to || each.endedAt.value_or(range.to) < range.from;
    });
    std::ranges::stable_sort(incidents, std::greater(), [&](const AlertGroup& each) {
        return std::tuple(each.matters(), each.impact.jobsHurt(), each.health(),
                          each.endedAt.value_or(range.to) - each.since);
    });
    return incidents;
}

} // namespace qs
