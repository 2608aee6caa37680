#pragma once

#include "models/sample/reading.h"

#include <cmath>
#include <deque>
#include <vector>

namespace qs {

/// The lowest and highest value in a stretch of time, or a gap.
struct Point {
    Instant at;
    float low = NAN;
    float high = NAN;
    Quality quality = Quality::Unavailable;

    bool isGap() const { return std::isnan(high); }
    /// Widens it to cover another.
    void absorb(const Point& other);
};

/// One figure over time: every point for 15 minutes, then minutes that keep their peaks for a day.
class Series
{
public:
    static constexpr Seconds detailSpan = 15min;
    static constexpr Seconds rollUpStep = 1min;
    static constexpr Seconds fullSpan = 24h;

    /// Ignores a reading that is not newer than the last.
    void add(Instant at, double value, Quality quality);
    void addGap();
    void forgetBefore(Instant now);

    /// At most one point for each bucket, plus gaps and one neighbour beyond each end.
    std::vector<Point> over(TimeRange range, int buckets) const;
    /// The unbroken run of detail points that ends now, reaching just past the start of the window.
    std::vector<Point> recent(Instant since) const;
    /// The point in force at a time; a gap if there is none.
    Point at(Instant time) const;
    bool isEmpty() const { return m_points.empty(); }

private:
    /// Roll-ups first, then detail.
    std::deque<Point> m_points;
    size_t m_rolledUp = 0;
};

} // namespace qs
