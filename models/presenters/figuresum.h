#pragma once

#include "models/history/series.h"

namespace qs {

/// Adds up one figure of many queues. With a part missing, the sum is a lower bound.
template <Figure T>
class FigureSum
{
public:
    void add(const Reading<T>& part, bool isStale, const Series& series)
    {
        if (part.quality() == Quality::NotApplicable)
            return;
        m_applies = true;
        m_quality = std::max(m_quality, std::min(part.quality(), Quality::AtLeast));
        if (!part.isKnown())
            return;
        m_sum += part.value();
        m_isStale = m_isStale || isStale;
        m_series.push_back(&series);
    }

    Reading<T> total() const
    {
        if (m_series.empty())
            return m_applies ? Reading<T>::unavailable({}) : Reading<T>::notApplicable({});
        return {m_sum, m_quality};
    }

    bool isStale() const { return m_isStale; }

    /// It has a gap wherever a part has. Of very many parts there is none, since it would take longer than a frame.
    std::vector<Point> trend(TimeRange range) const
    {
        constexpr size_t mostParts = 300;
        constexpr int steps = 60;
        std::vector<Point> points;
        for (int step = 0; step <= steps && !m_series.empty() && m_series.size() <= mostParts; ++step) {
            const Instant at = range.from + range.length() * step / steps;
            float sum = 0;
            for (const Series* series : m_series)
                sum += series->at(at).high;
            points.push_back({at, sum, sum, m_quality});
        }
        return points;
    }

private:
    T m_sum{};
    Quality m_quality = Quality::Exact;
    bool m_applies = false;
    bool m_isStale = false;
    std::vector<const Series*> m_series;
};

} // namespace qs
