#pragma once

#include "models/figures/reading.h"

#include <algorithm>
#include <optional>

namespace qs {

/// Which readings still speak for the present.
struct Freshness {
    Instant now;
    /// Between two polls.
    Seconds interval{};

    /// A reading this much in the past is old, and two readings this far apart say nothing of the time between them.
    Seconds shelfLife() const { return std::max<Seconds>(30s, interval * 3); }
    bool isOld(Instant readAt) const { return now - readAt > shelfLife(); }
};

/// What a reading proves about the present, given its quality, its margin and its age. An old or unknown one proves
/// nothing. So each question has three answers: it proves one side, it proves the other, or neither.
template <Figure T>
class Bounds
{
public:
    Bounds(const Reading<T>& reading, const Freshness& freshness)
    {
        if (!reading.isKnown() || freshness.isOld(reading.readAt()))
            return;
        const auto margin = static_cast<T>(reading.margin().value_or(0));
        m_lowest = std::max(T{}, reading.value() - margin);
        if (reading.quality() != Quality::AtLeast) {
            m_figure = reading.value();
            m_highest = reading.value() + margin;
        }
    }

    bool provesAtLeast(T x) const { return m_lowest && *m_lowest >= x; }
    bool provesAbove(T x) const { return m_lowest && *m_lowest > x; }
    bool provesBelow(T x) const { return m_highest && *m_highest < x; }
    bool provesAtMost(T x) const { return m_highest && *m_highest <= x; }

    /// The value, where it is fit to calculate with: fresh, and not a mere lower bound.
    const std::optional<T>& figure() const { return m_figure; }
    const std::optional<T>& lowest() const { return m_lowest; }
    const std::optional<T>& highest() const { return m_highest; }

private:
    std::optional<T> m_figure;
    std::optional<T> m_lowest;
    std::optional<T> m_highest;
};

} // namespace qs
