#pragma once

#include "models/history/series.h"

namespace qs {

/// How a figure moved over a window.
struct Trend {
    double first = 0;
    double last = 0;
    /// By least squares.
    double perSecond = 0;
    /// Each third of the window is above the one before, which one burst cannot do.
    bool risesSteadily = false;
    Seconds span{};
};

/// Empty until the series covers the window without a gap, or where a lower bound hides its movement.
std::optional<Trend> trendOf(const Series& series, Instant now, Seconds window);

} // namespace qs
