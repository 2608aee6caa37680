#include "models/history/series.h"

#include <algorithm>

namespace qs {

namespace {

double stepOf(Instant at, Seconds step)
{

    return std::floor(at.time_since_epoch() / step);
}

auto firstAfter(const std::deque<Point>& points, Instant time)
{
    return std::upper_bound(points.begin(), points.end(), time,
                            [](Instant at, const Point& point) { return at < point.at; });
}

} // namespace

void Point::absorb(const Point& other)
{
    low = std::min(low, other.low);
    high = std::max(high, other.high);
    quality = std::max(quality, other.quality);
}

void appendThinned(std::vector<Point>& points, const Point& point, Seconds step)
{
    if (step > 0s && !points.empty() && !points.back().isGap() && !point.isGap() &&
        stepOf(points.back().at, step) == stepOf(point.at, step))
        points.back().absorb(point);
    else
        points.push_back(point);
}

Series Series::from(const std::vector<Point>& points, Seconds step)
{
    std::vector<Point> thinned;
    for (const Point& point : points)
        appendThinned(thinned, point, step);
    // A gap starts right after the point before it, however late it was noticed.
    Series series;
    for (const Point& point : thinned) {
        if (point.isGap())
            series.addGap();
        else if (series.isEmpty() || point.at >= series.last().at)
            series.m_points.push_back(point);
    }
    series.addGap();
    return series;
}

bool Series::add(Instant at, double value, Quality quality)
{
    if (!m_points.empty() && at <= last().at)
        return false;
    m_points.push_back({at, static_cast<float>(value), static_cast<float>(value), quality});
    return true;
}

bool Series::addGap()
{
    if (m_points.empty() || last().isGap())
        return false;
    m_points.push_back({last().at + 1ms});
    return true;
}

void Series::forgetBefore(Instant now, Seconds kept)
{
    // A whole step at a time, since taking points out of the middle moves the others.
    const Instant cut(rollUpStep * stepOf(now - detailSpan, rollUpStep));
    const auto first = m_points.begin() + static_cast<std::ptrdiff_t>(m_rolledUp);
    auto end = first;
    std::vector<Point> rolled;
    for (; end != m_points.end() && end->at < cut; ++end)
        appendThinned(rolled, *end, rollUpStep);
    m_points.erase(std::copy(rolled.begin(), rolled.end(), first), end);
    m_rolledUp += rolled.size();
    while (m_rolledUp > 0 && now - m_points.front().at > kept) {
        m_points.pop_front();
        --m_rolledUp;
    }
}

void Series::forgetAfter(Instant now)
{
    m_points.erase(firstAfter(m_points, now), m_points.end());
    m_rolledUp = std::min(m_rolledUp, m_points.size());
}

std::vector<Point> Series::over(TimeRange range, int buckets) const
{
    auto first = firstAfter(m_points, range.from);
    auto last = firstAfter(m_points, range.to);
    first -= first == m_points.begin() ? 0 : 1;
    last += last == m_points.end() ? 0 : 1;

    const Seconds step = range.length() / std::max(buckets, 1);
    std::vector<Point> points;
    for (auto point = first; point < last; ++point)
        appendThinned(points, *point, step);
    return points;
}

std::vector<Point> Series::recent(Instant since) const
{
    auto first = m_points.end();
    while (first != m_points.begin() && !std::prev(first)->isGap() && (first == m_points.end() || first->at > since))
        --first;
    return {first, m_points.end()};
}

Point Series::at(Instant time) const
{
    const auto after = firstAfter(m_points, time);
    return after == m_points.begin() ? Point{time} : *std::prev(after);
}

} // namespace qs
