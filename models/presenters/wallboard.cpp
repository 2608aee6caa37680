#include "models/presenters/wallboard.h"

#include "models/presenters/checkreport.h"
#include "models/presenters/fleetverdict.h"
#include "models/presenters/staleness.h"

#include <map>

namespace qs {

namespace {

QString trendWord(const Selection& selection)
{
    const QueueStats* stats = selection.stats();
    if (!stats || !stats->ready.isKnown())
        return {};
    const History& history = selection.monitor->history();
    const auto points = history.series(Metric::Ready, stats->id).recent(history.latest().at - 1min);
    if (points.size() < 3 || stats->ready.quality() == Quality::AtLeast)
        return {};
    // A deep queue grows by a small share, and its tile must not contradict the banner.
    if (std::ranges::any_of(selection.monitor->alerts(), [&](const Alert& alert) {
            return alert.isOpen() && alert.rule == u"backlog-growing" && alert.finding.subject.queue == stats->id;
        }))
        return "rising";
    // A few jobs either way are no trend.
    const float change = points.back().high - points.front().high;
    return std::abs(change) < std::max(20.0F, points.back().high / 10) ? "steady" : change > 0 ? "rising" : "falling";
}

QString depthLabelOf(const QueueListModel::Entry& entry)
{
    const QString state = stateWord(entry.selection.statsOrUnknown());
    const QString trend = entry.isStale() ? QString() : trendWord(entry.selection);
    return markedIfStale(!state.isEmpty() ? state : trend.isEmpty() ? "ready" : "ready, " + trend, entry.isStale());
}

Verdict wallVerdict(const SourceView& monitor)
{
    if (monitor.history().isEmpty())
        return monitor.verdict();
    if (!monitor.isLive())
        return {Health::Unknown, "No data for " + formatDuration(monitor.silentFor()),
                "The database cannot be reached. Reconnecting."};

    // Only summaries are fit for a wall: causes and next steps may quote SQL.
    const Verdict full = monitor.verdict();
    Verdict verdict{full.health, asSentence(full.headline, full.subject)};
    QStringList others;
    if (full.isInDoubt && !full.alertId.isEmpty())
        others << whyBlind(monitor);
    for (const Alert& alert : monitor.alerts()) {
        if (alert.isOpen() && alert.finding.matters() && alert.id() != full.alertId && others.size() < 3)
            others << alert.finding.summary;
    }
    verdict.detail = others.join("  ·  ");
    return verdict;
}

} // namespace

WallBoard::WallBoard(const Fleet& fleet)
{
    const bool several = fleet.monitors().size() > 1;
    QStringList silent;
    for (const auto& monitor : fleet.monitors()) {
        isDark = isDark && !monitor->isLive();
        if (!monitor->isLive())
            silent << oneLine(monitor->source().name);
    }
    if (!fleet.monitors().empty()) {
        const FleetVerdict all(fleet);
        const SourceView& worst = *all.sources.front().monitor;
        verdict = wallVerdict(worst);
        verdict.headline.prepend(several ? oneLine(worst.source().name) + ": " : "");
        // A wall that still sees something shows a lost source in the colour of its alert.
        verdict.health = isDark ? verdict.health : all.sources.front().verdict.health;
        silent.removeOne(oneLine(worst.source().name));
        for (size_t place = std::min<size_t>(all.sources.size() - 1, 3); place > 0; --place) {
            const FleetVerdict::OfSource& other = all.sources[place];
            if (other.isFailing() && other.monitor->isLive())
                verdict.detail.prepend(
                    say("%1: %2.  ", oneLine(other.monitor->source().name), wallVerdict(*other.monitor).headline));
        }
    }

    std::map<Health, qint64, std::greater<>> counts;
    for (const auto& entry : QueueListModel::entriesOf(fleet.monitors())) {
        const SourceView& monitor = *entry.selection.monitor;
        ++counts[entry.health];
        Tile& tile = tiles.emplace_back(Tile{entry.selection, entry.health, entry.title,
                                             entry.selection.queue ? entry.selection.queue->system : entry.subtitle(),
                                             entry.depth(), depthLabelOf(entry), entry.age(), entry.isStale()});
        if (!monitor.isLive())
            tile.subtitle = "no data for " + formatDuration(monitor.silentFor());
        else if (several)
            tile.subtitle = oneLine(monitor.source().name);
        if (!entry.selection.queue)
            tile.depth = tile.age = "?";
    }
    QStringList parts;
    for (const auto& [health, count] : counts)
        parts << say("%1 %2", count, healthName(health));
    tally = say("%1: %2", formatCount(std::ssize(tiles), "queue"), parts.join(", "));
    if (several && verdict.health == Health::Healthy)
        verdict.headline =
            say("All is well: %1 in %2 sources", formatCount(std::ssize(tiles), "queue"), fleet.monitors().size());
    if (!silent.isEmpty() && !isDark)
        verdict.detail.prepend(say("No data from %1.  ", silent.join(", ")));
}

int WallBoard::pinnedCount(int capacity) const
{
    const auto troubled =
        std::count_if(tiles.begin(), tiles.end(), [](const Tile& tile) { return tile.health >= Health::Warning; });
    return std::min(static_cast<int>(troubled), capacity / 2);
}

int WallBoard::pageCount(int capacity) const
{
    const int pinned = pinnedCount(capacity);
    return std::max(1, (static_cast<int>(tiles.size()) - pinned + capacity - pinned - 1) / (capacity - pinned));
}

std::vector<const WallBoard::Tile*> WallBoard::page(int number, int capacity) const
{
    const int pinned = pinnedCount(capacity);
    const int skipped = number % pageCount(capacity) * (capacity - pinned);
    std::vector<const Tile*> shown;
    for (int place = 0; place < capacity; ++place) {
        if (const auto index = static_cast<size_t>(place < pinned ? place : place + skipped); index < tiles.size())
            shown.push_back(&tiles[index]);
    }
    return shown;
}

} // namespace qs
