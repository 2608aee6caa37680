#include "models/rules/trend.h"

#include <algorithm>
#include <cmath>

namespace qs {

std::vector<Point> freshRun(const Series& series, const Freshness& freshness, Seconds length)
{
    if (series.isEmpty() || freshness.isOld(series.last().at))
        return {};
    std::vector<Point> points = series.recent(series.last().at - length);
    const auto beyondHole = std::adjacent_find(points.rbegin(), points.rend(), [&](auto& later, auto& earlier) {
        return later.at - earlier.at > freshness.shelfLife();
    });
    if (beyondHole != points.rend())
        points.erase(points.begin(), std::prev(beyondHole.base()));
    return points;
}

static std::optional<double> slopeSinceBurst(const std::vector<Point>& points)
{
    double allRises = 0;
    double largestRise = 0;
    size_t top = 0;
    for (size_t i = 1; i < points.size(); ++i) {
        const double rise = std::max<double>(points[i].high - points[i - 1].high, 0);
        allRises += rise;
        if (rise > largestRise) {
            largestRise = rise;
            top = i;
        }
    }
    if (top == 0 || largestRise < allRises * 0.9 || points.size() - top < 3 || points.back().high >= points[top].high)
        return std::nullopt;
    return (points.back().high - points[top].high) / (points.back().at - points[top].at).count();
}

std::optional<Trend> trendOf(const Series& series, const Freshness& freshness, Seconds window,
                             std::optional<double> margin)
{
    // It takes three readings, however seldom the polls come.
    std::vector<Point> points = freshRun(series, freshness, std::max(window, freshness.interval * 2.5));
    const auto hasQuality = [](Quality quality) {
        return [=](const Point& point) { return point.quality == quality; };
    };
    points.erase(points.begin(), std::find_if(points.rbegin(), points.rend(), hasQuality(Quality::AtLeast)).base());
    const Instant now = freshness.now;
    if (points.size() < 3 || now - points.front().at < window * 0.9 ||
        points.back().at - points.front().at < window / 2)
        return std::nullopt;

    Trend trend{.first = points.front().high, .last = points.back().high, .span = points.back().at - points.front().at};
    const auto count = static_cast<double>(points.size());
    double meanTime = 0;
    double meanValue = 0;
    for (const Point& point : points) {
        meanTime += (point.at - now).count() / count;
        meanValue += point.high / count;
    }
    double covariance = 0;
    double variance = 0;
    for (const Point& point : points) {
        const double offset = (point.at - now).count() - meanTime;
        covariance += offset * (point.high - meanValue);
        variance += offset * offset;
    }
    trend.perSecond = covariance / variance;
    trend.perSecondSinceBurst = slopeSinceBurst(points);

    // Sampled counts that state no margin wobble by a few percent.
    trend.exceedsError = std::none_of(points.begin(), points.end(), hasQuality(Quality::Estimate)) ||
                         std::abs(trend.last - trend.first) > (margin ? *margin * 2 : trend.first * 0.05);
    const size_t steps = std::min<size_t>(3, points.size() - 1);
    const auto mark = [&](size_t step) { return points[(points.size() - 1) * step / steps].high; };
    trend.risesSteadily = trend.exceedsError;
    for (size_t step = 0; step < steps; ++step)
        trend.risesSteadily = trend.risesSteadily && mark(step + 1) > mark(step);
    const auto lastThird = points.begin() + static_cast<std::ptrdiff_t>((points.size() - 1) * (steps - 1) / steps);
    const auto holdsOrRises = [](const Point& before, const Point& after) { return after.high >= before.high; };
    trend.hasTurnedDown =
        points.end() - lastThird >= 3 && std::adjacent_find(lastThird, points.end(), holdsOrRises) == points.end();
    return trend;
}

} // namespace qs
