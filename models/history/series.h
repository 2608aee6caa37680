#pragma once

#include "models/figures/reading.h"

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

/// Adds a point, or widens the last if both lie in one step. Steps count from 1970, so that they do not shift as a view
/// pans.
void appendThinned(std::vector<Point>& points, const Point& point, Seconds step);

/// One figure over time: every point for 15 minutes, then minutes that keep their peaks for a day.
class Series
{
public:
    static constexpr Seconds detailSpan = 15min;
    static constexpr Seconds rollUpStep = 1min;
    static constexpr Seconds fullSpan = 24h;

    /// A finished series, thinned to one point for each step.
    static Series from(const std::vector<Point>& points, Seconds step);

    /// Each returns whether it added a point. A reading that is not newer than the last adds none.
    bool add(Instant at, double value, Quality quality);
    bool addGap();
    const Point& first() const { return m_points.front(); }
    const Point& last() const { return m_points.back(); }
    void forgetBefore(Instant now, Seconds kept = fullSpan);
    /// For a clock that was set back.
    void forgetAfter(Instant now);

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
