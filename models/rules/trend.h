#pragma once

#include "models/figures/bounds.h"
#include "models/history/series.h"

namespace qs {

/// How a figure moved over a window.
struct Trend {
    double first = 0;
    double last = 0;
    /// By least squares.
    double perSecond = 0;
    /// It moved further than its readings can be wrong.
    bool exceedsError = false;
    /// Each third of the window is above the one before, which one burst cannot do.
    bool risesSteadily = false;
    /// All through the last third of the window it fell, whatever it did before.
    bool hasTurnedDown = false;
    Seconds span{};
    /// Where one burst made nearly all of its rise: how it has moved each second since.
    std::optional<double> perSecondSinceBurst;
};

/// The readings that can speak for the stretch up to now: the last is fresh, and none came too long after another.
std::vector<Point> freshRun(const Series& series, const Freshness& freshness, Seconds length);

/// Empty unless fresh readings cover the window, none of them a lower bound. The margin is that of its estimates.
std::optional<Trend> trendOf(const Series& series, const Freshness& freshness, Seconds window,
                             std::optional<double> margin = {});

} // namespace qs
