#include "models/rules/trend.h"

#include <algorithm>

namespace qs {

std::optional<Trend> trendOf(const Series& series, Instant now, Seconds window)
{
    std::vector<Point> points = series.recent(now - window);
    // The budget can leave a dear count too few readings for the window, which then reaches back for more.
    if (points.size() < 3) {
        points = series.recent(now - 15min);
        points.erase(points.begin(), points.end() - std::min<std::ptrdiff_t>(4, std::ssize(points)));
    }
    const bool bounded =
        std::any_of(points.begin(), points.end(), [](const Point& point) { return point.quality == Quality::AtLeast; });
    if (points.size() < 3 || bounded || now - points.front().at < window * 0.9)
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

    // Sampled counts wobble by a few percent on their own.
    const double noise = points.back().quality == Quality::Estimate ? 1.05 : 1.0;
    const size_t steps = std::min<size_t>(3, points.size() - 1);
    const auto mark = [&](size_t step) { return points[(points.size() - 1) * step / steps].high; };
    trend.risesSteadily = trend.last > trend.first * noise;
    for (size_t step = 0; step < steps; ++step)
        trend.risesSteadily = trend.risesSteadily && mark(step + 1) > mark(step);
    return trend;
}

} // namespace qs
