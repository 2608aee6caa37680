#include "models/presenters/incidentplots.h"

#include <QDateTime>

#include <numeric>

namespace qs {

namespace {

constexpr int plotBuckets = 240;

struct PlotLine {
    Metric metric;
    const char* label;
    Hue hue;
};

/// A round number at or above the peak, whose half is round too.
double roundTop(double peak, Observation::Unit unit)
{
    const double base = unit != Observation::Duration ? 1
                        : peak > 172800               ? 86400
                        : peak > 3600                 ? 3600
                        : peak > 60                   ? 60
                                                      : 1;
    const double magnitude = std::pow(10, std::floor(std::log10(std::max(peak, 2.0) / base))) * base;
    for (const double step : {1.0, 2.0, 3.0, 4.0, 6.0, 8.0}) {
        if (magnitude * step >= std::max(peak, 2.0))
            return magnitude * step;
    }
    return magnitude * 10;
}

/// The runs of a staircase through those steps, scaled to the unit square.
std::vector<std::vector<QPointF>> staircaseOf(const std::vector<QPointF>& steps, double top)
{
    std::vector<std::vector<QPointF>> runs;
    for (size_t i = 0; i + 1 < steps.size(); ++i) {
        if (std::isnan(steps[i].y()))
            continue;
        if (i == 0 || std::isnan(steps[i - 1].y()))
            runs.emplace_back();
        std::vector<QPointF>& run = runs.back();
        const double height = steps[i].y() / top;
        if (!run.empty() && run.back().y() == height)
            run.pop_back();
        else
            run.emplace_back(steps[i].x(), height);
        run.emplace_back(steps[i + 1].x(), height);
    }
    return runs;
}

/// Empty if no line rises above the floor.
std::optional<Plot> linePlot(const IncidentPlots& axis, const ChartData& data, Plot plot,
                             std::initializer_list<PlotLine> lines, double floor)
{
    const Instant lastSeen =
        data.selection.monitor->history().isEmpty() ? axis.range.to : data.selection.monitor->latest().at;
    double highest = -1;
    for (const PlotLine& line : lines) {
        PlotLayer layer{.label = line.label, .hue = line.hue};
        std::optional<Point> peak;
        std::vector<Point> points =
            heldUntilKnown(data.over(line.metric, axis.range, plotBuckets), axis.range.length() / plotBuckets);
        for (Point& point : points) {
            if (point.at > axis.range.to)
                break;
            // "At least none" says nothing, and would be drawn as none.
            if (point.quality == Quality::AtLeast && point.high <= 0)
                point = {point.at};
            if (point.at <= axis.range.from) {
                layer.steps.clear();
                peak.reset();
            }
            layer.steps.emplace_back(axis.placeOf(point.at), point.high);
            if (!point.isGap() && (!peak || point.high > peak->high))
                peak = point;
        }
        if (!peak || (peak->high <= 0 && &line != lines.begin()))
            continue;
        layer.steps.emplace_back(std::max(axis.placeOf(lastSeen), layer.steps.back().x()), NAN);
        const bool isCount = plot.unit == Observation::Number;
        layer.figure = "peak " + withQuality(peak->quality, isCount ? formatCount(qRound64(peak->high))
                                                                    : formatMeasured(peak->high, plot.unit));
        highest = std::max<double>(highest, peak->high);
        plot.layers.push_back(std::move(layer));
    }
    if (highest < floor)
        return std::nullopt;
    plot.top = roundTop(highest, plot.unit);
    for (PlotLayer& layer : plot.layers)
        layer.shapes = staircaseOf(layer.steps, plot.top);
    return plot;
}

/// A column of a stack, which holds from its place until the next. Without parts, it was not seen.
using StackColumn = std::pair<double, std::optional<Breakdown::Parts>>;

std::vector<StackColumn> columnsOf(const IncidentPlots& axis, const IncidentStory& story,
                                   Breakdown IncidentPictures::*which)
{
    std::vector<StackColumn> columns;
    Instant covered;
    for (const IncidentPictures& pictures : story.pictures) {
        const Breakdown& breakdown = pictures.*which;
        for (qsizetype i = 0; i < breakdown.columns.size(); ++i) {
            // A column is drawn from when it was complete, so that nothing rises before its time.
            const TimeRange held{breakdown.endOf(i), breakdown.endOf(i + 1)};
            const QList<double>& values = breakdown.columns[i];
            if (held.to <= std::max(covered, axis.range.from) || held.from > axis.range.to || values.isEmpty())
                continue;
            Breakdown::Parts parts;
            for (qsizetype part = 0; part < std::min(values.size(), breakdown.names.size()); ++part)
                parts[breakdown.names[part]] = std::max(values[part], 0.0);
            if (!columns.empty() && held.from <= covered + 1ms)
                columns.pop_back();
            columns.emplace_back(axis.placeOf(std::max(held.from, covered)), parts);
            columns.emplace_back(axis.placeOf(covered = held.to), std::nullopt);
        }
    }
    return columns;
}

bool isRemainder(const QString& name)
{
    return name == Breakdown::rest || name == outsideDatabase || name == kindNotSampled;
}

/// The names, by their share of the time that the incident was seen, the largest first and the remainders last.
std::vector<std::pair<QString, double>> sharesOf(const std::vector<StackColumn>& columns,
                                                 std::pair<double, double> seen)
{
    Breakdown::Parts sums;
    for (size_t i = 0; i + 1 < columns.size(); ++i) {
        const double width = std::min(columns[i + 1].first, seen.second) - std::max(columns[i].first, seen.first);
        const Breakdown::Parts parts = columns[i].second.value_or(Breakdown::Parts());
        for (auto part = parts.begin(); part != parts.end(); ++part) {
            if (*part > 0)
                sums[part.key()] += *part * std::max(width, 0.0);
        }
    }
    const double all = std::accumulate(sums.begin(), sums.end(), 0.0);
    std::vector<std::pair<QString, double>> shares;
    for (auto sum = sums.begin(); sum != sums.end(); ++sum)
        shares.emplace_back(sum.key(), all > 0 ? *sum / all : NAN);
    std::ranges::stable_sort(shares, {}, [](const auto& each) {
        return std::pair(isRemainder(each.first), std::isnan(each.second) ? 0 : -each.second);
    });
    return shares;
}

/// Folds into the rest each part that is small in all, and at no time large enough to be seen.
void foldSlivers(std::vector<StackColumn>& columns, std::pair<double, double> seen, double top)
{
    for (const auto& each : sharesOf(columns, seen)) {
        const QString& name = each.first;
        const auto isSmall = [&](const StackColumn& column) {
            return !column.second || column.second->value(name) < top / 8;
        };
        if (isRemainder(name) || each.second >= 0.02 || !std::ranges::all_of(columns, isSmall))
            continue;
        for (auto& [place, parts] : columns) {
            if (const double value = parts ? parts->take(name) : 0; parts && value > 0)
                (*parts)[Breakdown::rest] += value;
        }
    }
}

Plot stackedPlot(const QString& title, std::vector<StackColumn> columns, std::pair<double, double> seen,
                 std::span<const Hue> hues)
{
    Plot plot{.title = title, .isStacked = true};
    double highest = 0;
    for (const auto& [place, parts] : columns)
        highest = std::max(highest, parts ? std::accumulate(parts->begin(), parts->end(), 0.0) : 0);
    plot.top = roundTop(highest, plot.unit);
    foldSlivers(columns, seen, plot.top);

    std::vector<QPointF> reached;
    reached.reserve(columns.size());
    for (const auto& [place, parts] : columns)
        reached.emplace_back(place, parts ? 0 : NAN);
    for (const auto& [name, share] : sharesOf(columns, seen)) {
        PlotLayer layer{.label = name,
                        .figure = std::isnan(share) ? QString() : formatShare(share),
                        .hue = name == Breakdown::rest || name == kindNotSampled ? Hue::Muted
                               : name == outsideDatabase                         ? Hue::Accent
                                                         : hues[plot.layers.size() % hues.size()]};
        const auto below = staircaseOf(reached, plot.top);
        for (size_t i = 0; i < columns.size(); ++i) {
            const auto& parts = columns[i].second;
            layer.steps.emplace_back(columns[i].first, parts ? parts->value(name) : NAN);
            reached[i].ry() += layer.steps.back().y();
        }
        layer.shapes = staircaseOf(reached, plot.top);
        for (size_t run = 0; run < below.size(); ++run)
            layer.shapes[run].insert(layer.shapes[run].end(), below[run].rbegin(), below[run].rend());
        plot.layers.push_back(std::move(layer));
    }
    return plot;
}

std::vector<IncidentPlots::Tick> timeTicks(const IncidentPlots& axis)
{
    const Seconds length = axis.range.length();
    Seconds step = 24h * std::ceil(length / 96h);
    for (const Seconds round :
         std::initializer_list<Seconds>{12h, 6h, 3h, 1h, 30min, 15min, 10min, 5min, 2min, 1min, 30s, 15s, 10s, 5s})
        step = length / round <= 4.5 ? round : step;
    const auto local = [](Instant at) {
        return QDateTime::fromMSecsSinceEpoch(toMilliseconds(at.time_since_epoch()).count());
    };
    const Seconds offset(local(axis.range.from).offsetFromUtc());
    std::vector<IncidentPlots::Tick> ticks;
    for (Instant at(step * std::ceil((axis.range.from.time_since_epoch() + offset) / step) - offset);
         at <= axis.range.to; at += step) {
        if (const double place = axis.placeOf(at); place > 0.06 && place < 0.94)
            ticks.push_back({place, local(at).toString(step >= 24h ? "d MMM" : step >= 1min ? "HH:mm" : "HH:mm:ss")});
    }
    return ticks;
}

/// Without the time before anything was recorded.
TimeRange recordedPart(const ChartData& data, TimeRange range, Instant keepFrom)
{
    const std::vector<Point> points = data.over(Metric::Ready, range, plotBuckets);
    const auto first = std::ranges::find_if(points, [&](const Point& point) {
        return !point.isGap() && (point.at >= range.from || !data.at(Metric::Ready, range.from).isGap());
    });
    if (first != points.end())
        range.from = std::max(range.from, std::min(first->at, keepFrom));
    return {std::min(range.from, range.to - 10s), range.to};
}

std::optional<Plot> depthPlot(const IncidentPlots& axis, const ChartData& data, double floor)
{
    return linePlot(axis, data, {"Depth of " + data.queue().name},
                    {{Metric::Ready, "ready", Hue::Accent}, {Metric::Running, "running", Hue::Teal}}, floor);
}

std::optional<Plot> waitPlot(const IncidentPlots& axis, const ChartData& data)
{
    return linePlot(axis, data, {"Wait", Observation::Duration}, {{Metric::OldestReady, "oldest ready", Hue::Warning}},
                    2);
}

std::optional<Plot> flowPlot(const IncidentPlots& axis, const ChartData& data)
{
    return linePlot(axis, data, {"Jobs per second", Observation::PerSecond},
                    {{Metric::JobsIn, "in", Hue::Violet},
                     {Metric::JobsOut, "out", Hue::Teal},
                     {Metric::Retries, "retries", Hue::Warning},
                     {Metric::Failures, "failing", Hue::Critical}},
                    0.01);
}

/// What the rules of its alerts look at, where that is not the queue's depth.
std::optional<Plot> subjectPlot(const IncidentPlots& axis, const IncidentStory& story, const ChartData& data)
{
    const auto isAbout = [&](const QStringList& rules) {
        return std::ranges::any_of(story.alerts, [&](const Alert& alert) { return rules.contains(alert.rule); });
    };
    if (isAbout({"horizon-held", "dead-tuples", "vacuum-behind"}))
        return linePlot(axis, data, {"Dead tuples of " + data.queue().table},
                        {{Metric::DeadTuples, "dead", Hue::Critical}}, 1);
    if (isAbout({"table-growing", "pruning-stopped"}))
        return linePlot(axis, data, {"Rows of " + data.queue().table}, {{Metric::LiveTuples, "live", Hue::Violet}}, 1);
    if (isAbout({"subxact-overflow"}))
        return linePlot(axis, data, {"Subtransactions"},
                        {{Metric::Subtransactions, "most in one transaction", Hue::Violet}}, 1);
    if (isAbout({"failure-spike", "jobs-hurt", "retry-storm", "job-crash-loop"}))
        return linePlot(axis, data, {"Failures of " + data.queue().name},
                        {{Metric::Failed, "failed", Hue::Critical}, {Metric::Retrying, "to be retried", Hue::Warning}},
                        1);
    return std::nullopt;
}

} // namespace

std::optional<double> PlotLayer::valueAt(double place) const
{
    const auto after = std::ranges::upper_bound(steps, place, {}, &QPointF::x);
    return after == steps.begin() || std::isnan(std::prev(after)->y()) ? std::nullopt
                                                                       : std::optional(std::prev(after)->y());
}

QString Plot::describe() const
{
    QStringList parts;
    for (const PlotLayer& layer : layers)
        parts << layer.label + ' ' + layer.figure;
    return title + ": " + parts.join(", ");
}

Seconds IncidentPlots::stepFor(TimeRange within)
{
    return within.length() / (plotBuckets * 4);
}

QString IncidentPlots::caption() const
{
    QStringList sentences;
    if (seen.second > seen.first)
        sentences << "The tint is the time for which the incident was seen.";
    if (std::ranges::any_of(plots, &Plot::isStacked))
        sentences << "A band's share is of that time, from samples.";
    if (madeUpUntil > 0)
        sentences << "The grey part is made-up history.";
    return (sentences << "A gap was not seen.").join(' ');
}

IncidentPlots::IncidentPlots(const ChartData& data, TimeRange within)
    : range(recordedPart(data, within, within.to)), times(timeTicks(*this))
{
    for (const auto& plot : {depthPlot(*this, data, 0), waitPlot(*this, data), flowPlot(*this, data)}) {
        if (plot)
            plots.push_back(*plot);
    }
    madeUpUntil = placeOf(data.selection.monitor->source().madeUpUntil.value_or(Instant()));
}

IncidentPlots::IncidentPlots(const IncidentStory& story, const ChartData& data)
    : range(recordedPart(data, story.range, story.seen.from)), times(timeTicks(*this)),
      seen(placeOf(story.seen.from), placeOf(story.seen.to))
{
    if (!story.queue)
        return;
    madeUpUntil = placeOf(data.selection.monitor->source().madeUpUntil.value_or(Instant()));
    const auto add = [&](const std::optional<Plot>& plot) {
        if (plot && !plot->layers.empty())
            plots.push_back(*plot);
    };
    add(subjectPlot(*this, story, data));
    add(depthPlot(*this, data, plots.empty() ? 0 : 1));

    static constexpr Hue timeHues[]{Hue::Critical, Hue::Warning, Hue::Violet, Hue::Teal, Hue::Healthy};
    static constexpr Hue kindHues[]{Hue::Violet, Hue::Teal, Hue::Warning, Hue::Accent, Hue::Healthy, Hue::Critical};
    const Plot kinds =
        stackedPlot("Backlog by kind", columnsOf(*this, story, &IncidentPictures::backlog), seen, kindHues);
    const Plot time =
        stackedPlot("Workers' time, in slots", columnsOf(*this, story, &IncidentPictures::workerTime), seen, timeHues);
    const auto named = [](const Plot& plot) {
        return std::ranges::count_if(plot.layers, [](const PlotLayer& each) { return !isRemainder(each.label); });
    };
    const bool timeLeads = named(time) > 0;
    if (timeLeads)
        add(time);
    // With one kind, it would be the depth again.
    if (named(kinds) > 1)
        add(kinds);
    if (!timeLeads)
        add(time);
    add(waitPlot(*this, data));
    add(flowPlot(*this, data));

    double lastLettered = -1;
    for (const IncidentEvent& event : story.timeline) {
        if (event.letter.isEmpty() || event.at < range.from)
            continue;
        const double place = placeOf(event.at);
        const bool hasRoom = place - lastLettered > 0.04;
        marks.push_back({place, hasRoom ? event.letter : QString()});
        lastLettered = hasRoom ? place : lastLettered;
    }
}

QString formatMeasured(double value, Observation::Unit unit)
{
    if (unit == Observation::Duration)
        return formatDuration(Seconds(value));
    return unit == Observation::Share ? formatShare(value)
                                      : formatNumber(value) + (unit == Observation::PerSecond ? "/s" : "");
}

} // namespace qs
