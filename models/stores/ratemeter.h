#pragma once

#include "models/figures/reading.h"

#include <deque>

namespace qs {

/// Turns a counter into a rate over a trailing window.
class RateMeter
{
public:
    /// Ten seconds by default, because backends report their counters up to that late.
    RateMeter() = default;
    explicit RateMeter(Seconds window) : m_window(window) {}

    Rate add(qint64 counter, Instant now)
    {
        // A counter that fell was reset, or lost a partition.
        if (!m_points.empty() && counter < m_points.back().counter)
            m_points.clear();
        m_points.push_back({now, counter});
        while (m_points.size() > 2 && now - m_points[1].at >= m_window)
            m_points.pop_front();
        const Seconds span = now - m_points.front().at;
        if (span <= 0s)
            return Rate::unavailable("needs a second poll");
        return {static_cast<double>(counter - m_points.front().counter) / span.count(), Quality::Estimate, now};
    }

private:
    struct Point {
        Instant at;
        qint64 counter;
    };

    Seconds m_window = 10s;
    std::deque<Point> m_points;
};

} // namespace qs
