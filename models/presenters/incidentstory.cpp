#include "models/presenters/incidentstory.h"

#include "models/presenters/incidenttimeline.h"

namespace qs {

namespace {

QString describeWhen(const AlertGroup& incident, TimeRange seen)
{
    const QString length = formatDuration(seen.length());
    if (!incident.endedAt)
        return say("since %1, for %2", formatClock(seen.from), length);
    return say(incident.wasSeenToEnd() ? "%1 to %2, for %3" : "%1 to %2 or later, for at least %3",
               formatClock(seen.from), formatClock(seen.to), length);
}

std::vector<IncidentStory::Figure> figuresOfHurt(const SourceView& monitor, const AlertGroup& incident, TimeRange seen)
{
    const Impact& impact = incident.impact;
    const std::vector<QueueId> queues = incident.queues();
    std::vector<IncidentStory::Figure> figures;
    const QueueStats* only =
        queues.size() == 1 && !incident.endedAt && monitor.isLive() ? monitor.latest().queue(queues.front()) : nullptr;
    if (impact.failedJobs >= 1)
        figures.push_back({formatCount(qRound64(impact.failedJobs)), "jobs failed"});
    if (only && only->ready.ifKnown() > 0 && only->oldestReady.ifKnown() >= 1s) {
        figures.push_back({formatReading(only->ready), "jobs wait now"});
        figures.push_back({formatReading(only->oldestReady), "the oldest has waited"});
    } else if (impact.mostWaiting > 0) {
        figures.push_back({formatCount(impact.mostWaiting), "jobs waited at the peak"});
        figures.push_back({formatDuration(impact.worstWait), "the longest wait"});
    }
    if (impact.lateJobs >= 1)
        figures.push_back(
            {formatCount(qRound64(impact.lateJobs)), say("started over %1 late", formatDuration(impact.lateAfter))});
    if (queues.size() > 1)
        figures.push_back({formatCount(std::ssize(queues)), "queues"});
    if (!figures.empty() && figures.size() < 4)
        figures.push_back({formatDuration(seen.length()), incident.endedAt ? "in all" : "so far"});
    figures.resize(std::min<size_t>(figures.size(), 4));
    return figures;
}

/// The first that it names, or else the deepest of its table.
std::optional<QueueId> chartedQueueOf(const SourceView& monitor, const AlertGroup& incident)
{
    if (const std::vector<QueueId> queues = incident.queues(); !queues.empty())
        return queues.front();
    const Finding& finding = incident.root().finding;
    const QString table = finding.tables.value(0, finding.subject.table);
    const auto weight = [&](const QueueId& id) {
        const QueueStats* stats = monitor.latest().queue(id);
        return std::pair(id.table == table, stats ? stats->ready.ifKnown().value_or(0) : 0);
    };
    const auto deepest = std::ranges::max_element(monitor.queues(), {}, weight);
    if (deepest == monitor.queues().end() || (!table.isEmpty() && deepest->table != table))
        return std::nullopt;
    return *deepest;
}

QString stalenessOf(const SourceView& monitor, const AlertGroup& incident)
{
    if (incident.endedAt)
        return {};
    if (!monitor.isLive())
        return say("Nothing has been seen of this source for %1. This is how it last was.",
                   formatDuration(monitor.silentFor()));
    return incident.speaker().unconfirmed ? "This cannot be checked at present. This is how it last was." : "";
}

} // namespace

IncidentStory::IncidentStory(const SourceView& monitor, const AlertGroup& incident)
    : source(monitor.source().name), id(incident.root().id()), isOpen(!incident.endedAt), health(incident.health()),
      badge(incident.badge(monitor.isLive())), state(incident.state(monitor.isLive())), headline(incident.headline()),
      staleness(stalenessOf(monitor, incident)), impact(incident.impact.describe()), chain(incident),
      nextStep(incident.speaker().finding.nextStep), queue(chartedQueueOf(monitor, incident))
{
    constexpr size_t mostAlerts = 8;
    const Instant now = monitor.isLive() ? monitor.latest().at : monitor.now();
    seen = {incident.since, std::max(incident.since, incident.endedAt.value_or(now))};
    const Instant start = std::max(incident.began, incident.since - 10min);
    const Seconds margin = std::max<Seconds>((seen.to - start) / 4, 45s);
    range = {start - margin, std::max(seen.to, std::min(seen.to + margin, now))};
    when = describeWhen(incident, seen);
    figures = figuresOfHurt(monitor, incident, seen);

    for (const Alert* alert : incident.alerts) {
        if (alert->isOpen() && alerts.size() < mostAlerts)
            fixes += alert->finding.actions;
        if (alerts.size() < mostAlerts)
            alerts.push_back(*alert);
        if (alert->pictures.isBegun())
            pictures.push_back(alert->pictures);
    }
    fixes.removeDuplicates();
    moreAlerts = incident.alerts.size() - alerts.size();
    std::ranges::stable_sort(pictures, {}, [](const IncidentPictures& each) { return each.backlog.from; });

    const auto& journal = monitor.journal();
    const JournalEntry* pause = journal.isKnown() ? pauseBehind(incident, journal.value()) : nullptr;
    if (pause)
        chain.cause = say("It was paused from Queuescope at %1. %2", formatClock(pause->at), chain.cause);
    else if (!isOpen && !chain.cause.isEmpty())
        chain.cause.prepend("As it was then: ");
    if (journal.isKnown()) {
        actions = actionsAbout(incident, journal.value());
        std::erase_if(actions, [&](const JournalEntry& each) { return pause && each.run == pause->run; });
        outcome = describeOutcome(incident, actions);
    } else if (journal.reason() != notReadReason && !journal.reason().isEmpty()) {
        outcome = say("That is not known: %1.", journal.reason());
    }
    timeline = timelineOf(incident, monitor.marks(), actions, pause, range);
}

QString alertRoleIn(const IncidentStory& story, const Alert& alert)
{
    const bool isRoot = &alert == &story.alerts.front();
    const bool isNote = alert.peak == Severity::Info && !alert.finding.matters();
    return say("%1: %2", !isRoot ? "Symptom" : isNote ? "Note" : "Root cause", alert.rule);
}

} // namespace qs
