#include "models/presenters/fleetverdict.h"

#include <cmath>

namespace qs {

/// Among sources of one health: an incident that goes on, and then the one whose jobs have waited far longer.
static auto weightOfSource(const FleetVerdict::OfSource& source, const SourceView* preferred)
{
    const SourceView& monitor = *source.monitor;
    const Verdict& verdict = source.verdict;
    const bool isPreferred = &monitor == preferred;
    const auto alert = verdict.alertId.isEmpty() ? monitor.alerts().end()
                                                 : std::ranges::find(monitor.alerts(), verdict.alertId, &Alert::id);
    const bool goesOn = alert != monitor.alerts().end() && !alert->isClearing;
    const QueueStats* queue = verdict.queue ? monitor.latest().queue(*verdict.queue) : nullptr;
    const Seconds wait = queue ? queue->oldestReady.ifKnown().value_or(0s) : 0s;
    // A note elsewhere does not displace the source that one is looking at.
    return std::tuple(isPreferred ? std::max(verdict.health, Health::Info) : verdict.health, isPreferred, goesOn,
                      monitor.isLive(), static_cast<int>(std::log2(1 + std::max<Seconds>(wait, 0s) / 15s)));
}

FleetVerdict::FleetVerdict(const Fleet& fleet, const SourceView* preferred) : m_isAboutAll(!preferred)
{
    std::vector<std::pair<decltype(weightOfSource({}, nullptr)), OfSource>> weighed;
    for (SourceView* monitor : fleet.monitors()) {
        OfSource source{monitor, monitor->verdict()};
        const auto weight = weightOfSource(source, preferred);
        weighed.emplace_back(weight, std::move(source));
    }
    std::ranges::stable_sort(weighed, std::greater(), [](const auto& each) { return each.first; });
    for (auto& each : weighed)
        sources.push_back(std::move(each.second));
}

Verdict FleetVerdict::lead(bool isBesideIncidents) const
{
    const bool namesSources =
        sources.size() > 1 && (m_isAboutAll || std::ranges::any_of(sources, &OfSource::isFailing));
    const auto sentenceOf = [namesSources](const OfSource& source) {
        const QString sentence = asSentence(source.verdict.headline, source.verdict.subject);
        return namesSources ? say("%1: %2", oneLine(source.monitor->source().name), sentence) : sentence;
    };
    Verdict verdict = sources.at(0).verdict;
    verdict.headline = sentenceOf(sources.front());
    if (namesSources && verdict.health == Health::Healthy) {
        qint64 queues = 0;
        for (const OfSource& source : sources)
            queues += std::ssize(source.monitor->latest().queues);
        return {Health::Healthy, say("All is well: %1 in %2 sources", formatCount(queues, "queue"), sources.size())};
    }

    constexpr qsizetype mostNamed = 3;
    QStringList others;
    for (const OfSource& source : sources) {
        if (&source != &sources.front() && source.isFailing() &&
            (!isBesideIncidents || source.verdict.alertId.isEmpty()))
            others << sentenceOf(source);
    }
    if (others.size() > mostNamed)
        others = others.first(mostNamed) << formatCount(others.size() - mostNamed, "more source");
    if (others.isEmpty())
        return verdict;
    // They come first, since the end of a long detail is cut off.
    const QString own = say(" About %1: %2", oneLine(sources.front().monitor->source().name), verdict.detail);
    verdict.detail = say("Also %1.%2", others.join("; "), verdict.detail.isEmpty() ? QString() : own);
    return verdict;
}

} // namespace qs
