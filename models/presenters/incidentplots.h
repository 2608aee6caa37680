#pragma once

#include "models/presenters/chartdata.h"
#include "models/presenters/incidentstory.h"

#include <QPointF>

namespace qs {

/// A colour of the theme.
enum class Hue { Accent, Violet, Teal, Warning, Critical, Healthy, Muted };

/// A line, or one band of a stack. Its points lie in the unit square: time to the right, and zero at the bottom.
struct PlotLayer {
    QString label;
    /// Its peak, or for a band its share of the incident.
    QString figure;
    Hue hue = Hue::Accent;
    /// Each unbroken run of a line, or the outline of each unbroken part of a band.
    std::vector<std::vector<QPointF>> shapes;
    /// Each value holds from its place until the next. NaN was not seen.
    std::vector<QPointF> steps;

    std::optional<double> valueAt(double place) const;
};

struct Plot {
    QString title;
    Observation::Unit unit = Observation::Number;
    bool isStacked = false;
    /// The value at its upper edge.
    double top = 1;
    /// A stack's are from the bottom up.
    std::vector<PlotLayer> layers;

    /// In words, for those who cannot see it.
    QString describe() const;
};

/// An incident's charts on one time axis, ready to be drawn at any size.
struct IncidentPlots {
    IncidentPlots() = default;
    /// The data is that of the story's queue.
    IncidentPlots(const IncidentStory& story, const ChartData& data);
    /// One queue's, for a time without an incident.
    IncidentPlots(const ChartData& data, TimeRange within);

    struct Tick {
        double place = 0;
        QString text;
    };

    TimeRange range;
    std::vector<Plot> plots;
    std::vector<Tick> times;
    /// Markers and actions, by their letters. One that would cover the one before has no text.
    std::vector<Tick> marks;
    /// The places between which the incident was seen.
    std::pair<double, double> seen;
    /// Up to here the history is the demo's invention.
    double madeUpUntil = 0;

    /// How finely to recall a range that is to be plotted.
    static Seconds stepFor(TimeRange within);
    /// How to read them.
    QString caption() const;
    double placeOf(Instant at) const { return std::clamp((at - range.from) / range.length(), 0.0, 1.0); }
};

QString formatMeasured(double value, Observation::Unit unit);

} // namespace qs
