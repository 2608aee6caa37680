#pragma once

#include "models/figures/gauge.h"

namespace qs {

/// Follows a figure for an hour or more, in a bounded number of points. It starts again when the figure falls.
class GrowthMeter
{
public:
    GrowthMeter() = default;
    explicit GrowthMeter(Seconds window) : m_window(window) {}

    /// The same reading may be added again. For a size, `rows` is what it holds.
    Growth add(const Count& figure, qint64 rows = 0);

private:
    struct Point {
        Instant at;
        qint64 figure = 0;
        qint64 rows = 0;
    };

    Seconds m_window = 1h;
    std::vector<Point> m_points;
};

} // namespace qs
