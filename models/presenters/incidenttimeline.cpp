#include "models/presenters/incidenttimeline.h"

#include "models/figures/joboperation.h"

namespace qs {

namespace {

bool offersAction(const Alert& alert, const JournalEntry& entry)
{
    const ActionId done = ActionId::parse(entry.action);
    const Subject& subject = alert.finding.subject;
    const bool isThere =
        subject.queue ? entry.reaches(*subject.queue)
                      : subject.table.isEmpty() || entry.tables.isEmpty() || entry.tables.contains(subject.table);
    return isThere && std::ranges::any_of(alert.finding.actions + alert.worst.actions, [&](const QString& id) {
               const ActionId offered = ActionId::parse(id);
               // A queue or a table has more than one spelling, and a session has not.
               const bool isOtherSession = offered.target.toInt() > 0 && done.target.toInt() > 0 && id != entry.action;
               return offered.kind == done.kind && !isOtherSession;
           });
}

void addEventsOf(const Alert& alert, std::vector<IncidentEvent>& events)
{
    const Subject& subject = alert.finding.subject;
    events.push_back({alert.since, IncidentEvent::Alerted, alert.rule + " was first seen",
                      alert.firstSummary.isEmpty() ? subject.name : asSentence(alert.firstSummary, subject)});
    if (alert.closedAt)
        events.push_back(
            {*alert.closedAt, IncidentEvent::Ended,
             say(alert.unconfirmed ? "%1 was still open when last recorded, after %2" : "%1 resolved after %2",
                 alert.rule, formatDuration(*alert.closedAt - alert.since)),
             subject.name});
}

} // namespace

std::vector<JournalEntry> actionsAbout(const AlertGroup& incident, const std::vector<JournalEntry>& journal)
{
    // Failed jobs are retried, and a table is vacuumed, once the cause is gone.
    constexpr Seconds aftermath = 15min;
    const std::vector<QueueId> queues = incident.queues();
    const Instant end = incident.endedAt.value_or(Instant::max());
    std::vector<JournalEntry> found;
    std::ranges::copy_if(journal, std::back_inserter(found), [&](const JournalEntry& entry) {
        if (entry.at < incident.since || entry.at - aftermath > end)
            return false;
        if (entry.isAboutJobs() && entry.at <= end &&
            std::ranges::any_of(queues, [&](const QueueId& queue) { return entry.reaches(queue); }))
            return true;
        const bool isAfterwards = entry.at > end;
        return (!isAfterwards || !ActionId::parse(entry.action).kind.endsWith("-queue")) &&
               std::ranges::any_of(incident.alerts, [&](const Alert* alert) { return offersAction(*alert, entry); });
    });
    return found;
}

const JournalEntry* pauseBehind(const AlertGroup& incident, const std::vector<JournalEntry>& journal)
{
    const Alert& root = incident.root();
    const auto& queue = root.finding.subject.queue;
    if (!queue || !root.finding.actions.join(' ').contains(actionKindOf(JobOperation::Resume)))
        return nullptr;
    const JournalEntry* pause = nullptr;
    for (const JournalEntry& entry : journal) {
        const QString kind = ActionId::parse(entry.action).kind;
        // An older one may have been taken back, and the queue paused again, from elsewhere.
        const bool isNear = entry.at >= incident.began - 1h && entry.at <= root.closedAt.value_or(Instant::max());
        if (!isNear || !kind.endsWith("-queue") || entry.result.status != Result::Done || !entry.reaches(*queue))
            continue;
        if ((kind == actionKindOf(JobOperation::Pause)) != entry.undo)
            pause = &entry;
        else if (entry.at < root.since)
            pause = nullptr;
    }
    return pause;
}

QString describeOutcome(const AlertGroup& incident, const std::vector<JournalEntry>& actions)
{
    if (actions.empty())
        return "No action was run on it from Queuescope.";
    const Instant end = incident.endedAt.value_or(Instant::max());
    const auto last = std::find_if(actions.rbegin(), actions.rend(), [&](const JournalEntry& each) {
        return each.result.status == Result::Done && each.at <= end;
    });
    if (last == actions.rend())
        return {};
    if (incident.wasSeenToEnd())
        return say("The incident ended %1 after the action of %2.", formatDuration(end - last->at),
                   formatClock(last->at));
    return incident.endedAt ? "" : "The incident has not ended yet.";
}

IncidentEvent eventOf(const JournalEntry& action)
{
    return {action.at, IncidentEvent::Acted,
            say("%1 (%2)", action.undo ? "Undo" : "Action", statusName(action.result.status)), action.summary};
}

IncidentEvent eventOf(const Marker& marker)
{
    return marker.alert.isEmpty() ? IncidentEvent{marker.at, IncidentEvent::Marked, "Marker", marker.label}
                                  : IncidentEvent{marker.at, IncidentEvent::Noted, "Note", marker.label};
}

std::vector<IncidentEvent> timelineOf(const AlertGroup& incident, const std::vector<Marker>& marks,
                                      const std::vector<JournalEntry>& actions, const JournalEntry* pause,
                                      TimeRange charted)
{
    constexpr size_t mostAlerts = 8;
    std::vector<IncidentEvent> events;
    if (incident.since - incident.began >= 5s)
        events.push_back({incident.began, IncidentEvent::Alerted, "The first sign of it in the jobs' figures"});
    for (const Alert* alert : std::span(incident.alerts).first(std::min(incident.alerts.size(), mostAlerts)))
        addEventsOf(*alert, events);
    const auto& before = incident.root().beganAfter;
    const Instant from = before ? std::min(before->at, charted.from) : charted.from;
    for (const Marker& marker : marks) {
        if (marker.alert.isEmpty() ? marker.at >= from && marker.at <= incident.endedAt.value_or(Instant::max())
                                   : incident.has(marker.alert))
            events.push_back(eventOf(marker));
    }
    if (pause)
        events.push_back(eventOf(*pause));
    for (const JournalEntry& action : actions)
        events.push_back(eventOf(action));
    std::ranges::stable_sort(events, {}, &IncidentEvent::at);

    char letter = 'A';
    for (IncidentEvent& event : events) {
        const bool isDrawn = event.kind == IncidentEvent::Marked || event.kind == IncidentEvent::Acted;
        if (isDrawn && event.at >= charted.from && event.at <= charted.to && letter <= 'Z')
            event.letter = QLatin1Char(letter++);
    }
    return events;
}

} // namespace qs
