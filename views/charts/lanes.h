#pragma once

#include "models/presenters/queuelistmodel.h"
#include "views/theme.h"

namespace qs {

enum class Unit { Number, Duration, PerSecond };

struct LineSpec {
    Metric metric;
    QString label;
    QColor Theme::*color;
    Unit unit = Unit::Number;
    /// Scaled on the right, being of another kind than the lane's first line.
    bool onRight = false;
    bool dashed = false;
    bool startsHidden = false;
    /// Where it runs together with another line, it is the one that is seen.
    bool isOnTop = false;
};

/// One of the stacked charts.
struct LaneSpec {
    QString title;
    std::vector<LineSpec> lines;
    /// The least that the axis spans, so that a quiet lane looks quiet.
    double floor = 10;
    /// A fixed limit to draw across it.
    std::optional<double> limit;
    /// It folds to its heading while it has nothing to show.
    bool folds = false;
    /// Where there is not room for all, lanes of a lower rank stay open, and before those the ones of an open alert.
    int rank = 0;
    QStringList rules;

    bool isFirst() const { return lines.front().metric == Metric::Ready; }
    bool needsServerHealth() const { return !isOfQueue(lines.front().metric); }
    bool showsWaits() const { return lines.front().metric == Metric::OldestReady; }
    /// Its place in the manual.
    QString manual() const { return "window.md#" + title.toLower().replace(' ', '-'); }
};

/// A room gets fewer lanes with one line each, drawn heavier, and no notes.
enum class Audience { Desk, Room };

const std::vector<LaneSpec>& chartLanes(Audience audience);

QString formatInUnit(double value, Unit unit);

/// What a lane has to say beside its figures: why one is missing, old, or not this queue's own.
QString laneNote(const LaneSpec& lane, const Selection& selection);

} // namespace qs
