#include "models/presenters/overview.h"

#include "models/presenters/figuresum.h"
#include "models/presenters/fleetverdict.h"
#include "models/presenters/serversignals.h"
#include "models/presenters/staleness.h"

namespace qs {

namespace {

using OverviewEntries = std::vector<QueueListModel::Entry>;

TimeRange trendRange(const Fleet& fleet)
{
    Instant start = Instant::max();
    Instant end;
    for (const SourceView* monitor : fleet.monitors()) {
        if (!monitor->history().isEmpty())
            start = std::min(start, monitor->history().startedAt());
        end = std::max(end, monitor->latest().at);
    }
    return {end - std::clamp(std::ceil((end - std::min(start, end)) / 1min), 1.0, 5.0) * 1min, end};
}

std::vector<std::pair<QString, QString>> causesBeyond(const Verdict& verdict, const Alert& alert)
{
    static const QStringList labels{"Who is hurt", "What moved", "Where time goes", "Which jobs", "What changed"};
    constexpr size_t most = 3;
    std::vector<std::pair<QString, QString>> lines;
    QString said = verdict.headline + verdict.detail;
    const auto add = [&](const QString& label, const QString& text) {
        if (lines.size() < most && !said.contains(text, Qt::CaseInsensitive))
            lines.emplace_back(label, text);
        said += text;
    };
    add("Why", alert.finding.cause);
    for (const Observation& finding : alert.finding.explanation.findings) {
        // A headline may tell of the same change, measured over another span.
        const bool isTold = finding.question == Observation::Moved && said.contains(finding.text.section(' ', 0, 1));
        if (finding.question != Observation::Hurt && !isTold)
            add(labels[finding.question], finding.text);
    }
    return lines;
}

/// It leads to the queue that has the most.
template <Figure T>
FigureCard totalCard(const char* title, const OverviewEntries& entries, Reading<T> QueueStats::*figure, Metric metric,
                     TimeRange range)
{
    FigureCard card{.title = title, .page = "queues"};
    FigureSum<T> sum;
    T most{};
    qint64 having = 0;
    qint64 unseen = 0;
    qint64 unseenSources = 0;
    QString reason;
    for (const QueueListModel::Entry& entry : entries) {
        const SourceView& monitor = *entry.selection.monitor;
        const Reading<T>& part = entry.selection.statsOrUnknown().*figure;
        sum.add(part, isStaleOfJobs(part, monitor),
                monitor.history().series(metric, entry.selection.queue.value_or(QueueId())));
        (entry.selection.queue ? unseen : unseenSources) += part.quality() == Quality::Unavailable ? 1 : 0;
        reason = reason.isEmpty() ? part.reason() : reason;
        having += part.ifKnown() > 0 ? 1 : 0;
        if (part.ifKnown() > most) {
            most = part.value();
            card.selection = entry.selection;
            card.note = entry.title;
        }
    }
    card.figure = formatReading(sum.total());
    card.isStale = sum.isStale();
    card.trend = sum.trend(range);
    if (!sum.total().isKnown())
        card.note = reason.isEmpty() ? "not known" : oneLine(reason);
    else if (unseenSources > 0 && unseen > 0)
        card.note = say("without %1 and %2", formatCount(unseenSources, "source"), formatCount(unseen, "queue"));
    else if (unseenSources + unseen > 0)
        card.note = "not known for " + formatCount(unseenSources + unseen, unseen > 0 ? "queue" : "source");
    else
        card.note.prepend(having == 0 ? "none" : having == 1 ? "in " : "most in ");
    return card;
}

/// Jobs that are paused or dead wait for no worker.
FigureCard longestWaitCard(const OverviewEntries& entries, TimeRange range)
{
    FigureCard card{.title = "Longest wait", .figure = "?", .note = "not known", .page = "charts"};
    const QueueListModel::Entry* longest = nullptr;
    Age age;
    bool hasUnseen = false;
    bool hasAny = false;
    for (const QueueListModel::Entry& entry : entries) {
        const QueueStats& stats = entry.selection.statsOrUnknown();
        if (stats.paused || stats.deadLetter)
            continue;
        hasAny = true;
        hasUnseen = hasUnseen || stats.oldestReady.quality() == Quality::Unavailable;
        card.isStale = card.isStale || isStaleOfJobs(stats.oldestReady, *entry.selection.monitor);
        if (stats.oldestReady.ifKnown() > age.ifKnown()) {
            longest = &entry;
            age = stats.oldestReady;
        }
    }
    if (!hasAny && !entries.empty())
        return {.title = card.title, .figure = "–", .note = "no queue is being worked", .page = "queues"};
    if (!longest)
        return card;
    card.selection = longest->selection;
    card.figure = formatReading(hasUnseen ? Age::atLeast(age.value()) : age);
    card.note = age.value() > 0s ? "in " + longest->title : hasUnseen ? "not known for every queue" : "no job waits";
    card.trend = card.selection.monitor->history()
                     .series(Metric::OldestReady, card.selection.queue.value_or(QueueId()))
                     .over(range, 100);
    return card;
}

std::vector<FigureCard> totalCards(const OverviewEntries& entries, TimeRange range)
{
    FigureCard failed = totalCard("Failed", entries, &QueueStats::failed, Metric::Failed, range);
    failed.page = failed.selection.queue ? "jobs" : failed.page;
    return {totalCard("Ready", entries, &QueueStats::ready, Metric::Ready, range),
            longestWaitCard(entries, range),
            totalCard("Running", entries, &QueueStats::running, Metric::Running, range),
            totalCard("Jobs in", entries, &QueueStats::jobsIn, Metric::JobsIn, range),
            totalCard("Jobs out", entries, &QueueStats::jobsOut, Metric::JobsOut, range),
            failed};
}

FigureCard queueCard(const QueueListModel::Entry& entry, bool namesSource, TimeRange range)
{
    const Selection& selection = entry.selection;
    const SourceView& monitor = *selection.monitor;
    const QueueStats& stats = selection.statsOrUnknown();
    FigureCard card{.title = entry.title,
                    .figure = formatReading(stats.ready),
                    .unit = "ready",
                    .health = entry.health,
                    .isStale = entry.isStale(),
                    .selection = selection,
                    .page = selection.queue ? "charts" : "incidents"};
    QStringList notes{stateWord(stats), namesSource && selection.queue ? oneLine(monitor.source().name) : QString()};
    const auto note = [&](const char* pattern, const auto& reading, bool isWorthIt) {
        if (isWorthIt)
            notes << markedIfStale(say(pattern, formatReading(reading)),
                                   !card.isStale && isStaleOfJobs(reading, monitor));
    };
    note("oldest %1", stats.oldestReady, stats.oldestReady.ifKnown() >= 1s);
    note("%1 failed", stats.failed, stats.failed.ifKnown() > 0);
    note("%1 out", stats.jobsOut, stats.jobsOut.isKnown());
    note("%1 scheduled", stats.scheduled, stats.scheduled.ifKnown() > 0);
    if (!monitor.isLive())
        notes << "no data for " + formatDuration(monitor.silentFor());
    else if (!selection.queue)
        notes << "no queue is known";
    notes.removeAll(QString());
    card.note = notes.join(" · ");
    if (selection.queue) {
        card.trend = monitor.history().series(Metric::Ready, *selection.queue).over(range, 100);
        card.flow = monitor.history().series(Metric::JobsOut, *selection.queue).over(range, 100);
    }
    return card;
}

/// By order of magnitude, so that the cards seldom change places.
int busynessOf(const QueueListModel::Entry& entry)
{
    const QueueStats& stats = entry.selection.statsOrUnknown();
    const double flow = std::max(stats.jobsIn.ifKnown().value_or(0), stats.jobsOut.ifKnown().value_or(0));
    const double jobs = flow * 60 + plainNumber(stats.ready.ifKnown().value_or(0));
    return jobs > 0 ? static_cast<int>(std::log10(1 + jobs)) + 1 : 0;
}

std::vector<FigureCard> worstSignals(const Fleet& fleet, const SourceView* lead, TimeRange range)
{
    std::vector<FigureCard> worst;
    for (SourceView* monitor : fleet.monitors()) {
        if (!monitor->capabilities().showsServerHealth)
            continue;
        std::vector<FigureCard> own = serverSignalsOf(*monitor, range);
        worst.resize(own.size());
        for (size_t i = 0; i < own.size(); ++i) {
            if (fleet.monitors().size() > 1)
                own[i].note = say("%1 · %2", own[i].note, oneLine(monitor->source().name));
            if (own[i].health > worst[i].health || (own[i].health == worst[i].health && monitor == lead))
                worst[i] = std::move(own[i]);
        }
    }
    return worst;
}

IncidentLine incidentLine(SourceView& monitor, const Alert& alert, bool namesSource)
{
    IncidentLine line{Health::Healthy, oneLine(asSentence(alert.finding.summary, alert.finding.subject)),
                      formatClock(alert.since), &monitor, alert.id()};
    if (alert.unconfirmed) {
        line.health = Health::Unknown;
        line.when = say(alert.isOpen() ? "unconfirmed, since %1" : "began %1, its end was not seen", line.when);
    } else if (alert.closedAt) {
        line.when = say("resolved; lasted %1 from %2", formatDuration(*alert.closedAt - alert.since), line.when);
    } else if (alert.isClearing) {
        line.when = "just ended; began " + line.when;
    } else {
        line.health = healthOf(alert.finding.severity);
        line.when = say("%1 since %2", alert.finding.matters() ? healthName(line.health) : "note", line.when);
    }
    if (namesSource)
        line.when.prepend(oneLine(monitor.source().name) + " · ");
    return line;
}

std::vector<IncidentLine> recentIncidents(const Fleet& fleet, const Alert* leading)
{
    constexpr size_t most = 20;
    std::vector<std::pair<const Alert*, SourceView*>> roots;
    for (SourceView* monitor : fleet.monitors()) {
        for (const Alert* alert : monitor->allAlerts()) {
            const bool isRoot = alert->causes.empty() &&
                                (alert->isOpen() || (alert->lastCauses.empty() && alert->peak > Severity::Info));
            if (isRoot && alert != leading)
                roots.emplace_back(alert, monitor);
        }
    }
    std::ranges::stable_sort(roots, std::greater(), [](const auto& root) {
        const Alert& alert = *root.first;
        return std::tuple(alert.isOpen(), alert.isOpen() ? alert.finding.severity : Severity::Info, alert.since);
    });
    roots.resize(std::min(roots.size(), most));
    std::vector<IncidentLine> lines;
    lines.reserve(roots.size());
    for (const auto& [alert, monitor] : roots)
        lines.push_back(incidentLine(*monitor, *alert, fleet.monitors().size() > 1));
    return lines;
}

/// Those that could not be made come first.
std::vector<IncidentLine> checkLines(const FleetVerdict::OfSource& source, bool namesSource)
{
    const QString of = namesSource ? " · " + oneLine(source.monitor->source().name) : QString();
    std::vector<IncidentLine> lines;
    for (const CheckResult::State state : {CheckResult::Unknown, CheckResult::Passed}) {
        for (const CheckResult& check : source.verdict.checks) {
            if (check.state == state) {
                lines.push_back({state == CheckResult::Passed ? Health::Healthy : Health::Unknown, oneLine(check.why),
                                 say("%1 · %2%3", checkStateName(state), check.rule, of), source.monitor});
            }
        }
    }
    return lines;
}

} // namespace

Overview::Overview(const Fleet& fleet, size_t mostQueues) : range(trendRange(fleet))
{
    if (fleet.monitors().empty())
        return;
    const FleetVerdict::OfSource lead = FleetVerdict(fleet).sources.front();
    const Alert* leading = lead.verdict.alertId.isEmpty() ? nullptr : lead.monitor->alert(lead.verdict.alertId);
    // The figures of one that has just ended are no longer those on the screen.
    if (leading && !leading->isClearing)
        causes = causesBeyond(lead.verdict, *leading);
    incidents = recentIncidents(fleet, leading);
    if (incidents.empty() && !lead.isFailing() && !leading) {
        incidentsTitle = "No incident on record. Checked:";
        incidents = checkLines(lead, fleet.monitors().size() > 1);
    }
    whenNoIncident = leading ? "No other incident is on record" : "No incident is on record";
    serverSignals = worstSignals(fleet, lead.monitor, range);

    OverviewEntries entries = QueueListModel::entriesOf(fleet.monitors());
    totals = totalCards(entries, range);
    const auto calm = std::ranges::find_if(entries, [](const auto& entry) { return entry.health <= Health::Info; });
    const auto troubled = calm - entries.begin();
    std::vector<std::pair<int, const QueueListModel::Entry*>> order;
    order.reserve(entries.size());
    for (const QueueListModel::Entry& entry : entries)
        order.emplace_back(entry.health <= Health::Info ? busynessOf(entry) : 0, &entry);
    std::ranges::stable_sort(order.begin() + troubled, order.end(), std::greater(),
                             [](const auto& each) { return each.first; });
    const QString all = formatCount(
        std::ranges::count_if(entries, [](auto& each) { return each.selection.queue.has_value(); }), "queue");
    const auto needing =
        std::count_if(entries.begin(), calm, [](auto& each) { return each.selection.queue.has_value(); });
    if (needing > 0)
        queuesTitle = say("%1 of %2 %3 a look", formatCount(needing), all, needing == 1 ? "needs" : "need");
    else
        queuesTitle = entries.size() > mostQueues && troubled == 0 ? "The busiest of " + all : all;
    order.resize(std::min(order.size(), mostQueues));
    for (const auto& each : order)
        queues.push_back(queueCard(*each.second, fleet.monitors().size() > 1, range));
}

} // namespace qs
