#pragma once

#include "models/history/archive.h"

#include <algorithm>
#include <optional>

namespace qs {

/// Which stretch of time the charts show: the live edge, or where the user has gone.
class TimeView
{
public:
    bool isLive() const { return !m_end; }
    /// Unset while the view still grows with the watch.
    std::optional<Seconds> span() const { return m_span; }

    TimeRange range(Instant startedAt, Instant now) const
    {
        const Instant end = m_end.value_or(now);
        return {end - m_span.value_or(std::clamp<Seconds>(now - startedAt, shortest, 15min)), end};
    }

    void backToLive() { m_end.reset(); }
    void setSpan(std::optional<Seconds> span) { m_span = span; }

    /// Reaching the present goes live again.
    void show(TimeRange range, Instant now)
    {
        m_span = std::clamp<Seconds>(range.length(), shortest, Archive::fullSpan);
        m_end = range.to < now ? std::optional(range.to) : std::nullopt;
    }

private:
    static constexpr Seconds shortest = 10s;

    std::optional<Seconds> m_span;
    std::optional<Instant> m_end;
};

} // namespace qs
