#include "models/stores/growthmeter.h"

#include <algorithm>

namespace qs {

Growth GrowthMeter::add(const Count& figure, qint64 rows)
{
    constexpr int mostPoints = 60;
    if (!figure.isKnown() || figure.isLowerBound())
        return {.perSecond = Rate::unavailable(figure.isKnown() ? "only a lower bound is known" : figure.reason())};

    const Point now{figure.readAt(), figure.value(), rows};
    if (!m_points.empty() && now.figure < m_points.back().figure)
        m_points.clear();
    // The last point follows the figure until it is far enough from the one before to be kept.
    if (m_points.size() >= 2 && m_points.back().at - m_points[m_points.size() - 2].at < m_window / mostPoints)
        m_points.pop_back();
    if (m_points.empty() || now.at > m_points.back().at)
        m_points.push_back(now);
    while (m_points.size() > 2 && now.at - m_points[1].at >= m_window)
        m_points.erase(m_points.begin());

    const Point& first = m_points.front();
    const Seconds span = now.at - first.at;
    if (span < 1s)
        return {.perSecond = Rate::unavailable("needs a second reading")};
    const auto after = [&](double part) {
        const auto isLater = [&](const Point& point) { return point.at - first.at > span * part; };
        return std::prev(std::find_if(m_points.begin(), m_points.end(), isLater))->figure;
    };
    return {.perSecond = {static_cast<double>(now.figure - first.figure) / span.count(), Quality::Estimate, now.at},
            .watchedFor = span,
            .before = first.figure,
            .rowsBefore = first.rows,
            .isSteady =
                first.figure < after(1.0 / 3) && after(1.0 / 3) < after(2.0 / 3) && after(2.0 / 3) < now.figure};
}

} // namespace qs
