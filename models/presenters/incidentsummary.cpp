#include "models/presenters/incidentsummary.h"

#include "models/presenters/incidenttimeline.h"

namespace qs {

namespace {

QString codeSpan(const QString& text)
{
    return text.isEmpty() ? text : '`' + oneLine(text).replace('`', '\'') + '`';
}

QString eventsMarkdown(const QString& heading, const std::vector<IncidentEvent>& events)
{
    constexpr size_t mostEvents = 20;
    QString text = events.empty() ? QString() : say("\n**%1**\n", heading);
    for (const IncidentEvent& event : std::span(events).first(std::min(events.size(), mostEvents)))
        text += say("- %1 %2%3\n", formatClock(event.at), event.what,
                    event.detail.isEmpty() ? QString() : ": " + codeSpan(event.detail));
    return events.size() > mostEvents ? text + say("- and %1 more\n", events.size() - mostEvents) : text;
}

std::vector<QueueId> deepestQueues(const SourceView& monitor)
{
    constexpr size_t mostCharted = 4;
    std::vector<QueueId> queues = monitor.queues();
    std::ranges::stable_sort(queues, std::greater(), [&](const QueueId& id) {
        const QueueStats* stats = monitor.latest().queue(id);
        return stats ? stats->ready.ifKnown().value_or(0) : 0;
    });
    queues.resize(std::min(queues.size(), mostCharted));
    return queues;
}

} // namespace

IncidentSummary::IncidentSummary(const SourceView& monitor, TimeRange within)
    : source(monitor.source().name), range(within)
{
    constexpr size_t mostIncidents = 30;
    const std::vector<AlertGroup> all = incidentsWithin(monitor.allAlerts(), range);
    for (const AlertGroup& incident : std::span(all).first(std::min(all.size(), mostIncidents)))
        incidents.emplace_back(monitor, incident);
    moreIncidents = all.size() - incidents.size();
    if (all.empty() || !all.front().matters()) {
        const QString blind = monitor.history().isEmpty() ? QString() : whyBlind(monitor);
        quietText = blind.isEmpty() ? "No warning is on record for this time." : blind;
        queues = deepestQueues(monitor);
    }

    const auto addIfUntold = [&](const IncidentEvent& event) {
        const bool isTold = std::ranges::any_of(incidents, [&](const IncidentStory& story) {
            return std::ranges::any_of(story.timeline, [&](const IncidentEvent& told) {
                return told.at == event.at && told.detail == event.detail;
            });
        });
        const bool isOther = !isTold && event.at >= range.from && event.at <= range.to;
        if (isOther)
            otherEvents.push_back(event);
        return isOther;
    };
    for (const Marker& marker : monitor.marks())
        addIfUntold(eventOf(marker));
    for (const JournalEntry& entry : monitor.journal().valueOr({})) {
        if (addIfUntold(eventOf(entry)))
            otherActions.push_back(entry);
    }
    std::ranges::stable_sort(otherEvents, {}, &IncidentEvent::at);
}

QString incidentMarkdown(const IncidentStory& story)
{
    QString text = say("**%1**, %2: %3\n", story.state, story.when, codeSpan(story.headline));
    const auto addLine = [&](const QString& label, const QString& words) {
        if (!words.isEmpty())
            text += say("\n**%1:** %2\n", label, codeSpan(words));
    };
    addLine("Impact", story.impact);
    addLine("Why", story.chain.cause);
    for (const ChainLink& link : story.chain.links)
        addLine(link.role, link.text);
    addLine(story.isOpen ? "Next step" : "The advice was", story.nextStep);
    text += eventsMarkdown("Timeline", story.timeline);
    addLine("What was done", story.outcome);
    for (const JournalEntry& action : story.actions) {
        text += action.result.proof.empty() ? QString() : say("\n**Proof** of %1\n", codeSpan(action.action));
        for (const Measurement& each : action.result.proof) {
            if (!each.before.contains('\n'))
                text += say("- %1: %2 → %3\n", codeSpan(each.what), codeSpan(each.before), codeSpan(each.after));
        }
    }
    return text;
}

QString IncidentSummary::toMarkdown() const
{
    constexpr size_t mostTold = 3;
    QString text = say("**Queue report** for %1, %2 to %3\n", codeSpan(source), formatDate(range.from),
                       formatDate(range.to, true));
    if (!quietText.isEmpty())
        text += '\n' + codeSpan(quietText) + '\n';
    for (size_t i = 0; i < incidents.size(); ++i) {
        const IncidentStory& story = incidents[i];
        text += i < mostTold && quietText.isEmpty() && story.health > Health::Info
                    ? '\n' + incidentMarkdown(story)
                    : say("\n**%1**, %2: %3\n", story.state, story.when, codeSpan(story.headline));
    }
    if (moreIncidents > 0)
        text += say("\nAnd %1 more.\n", moreIncidents);
    return text + eventsMarkdown("Also in this time", otherEvents);
}

} // namespace qs
