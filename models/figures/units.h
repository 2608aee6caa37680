#pragma once

#include <QString>

#include <algorithm>
#include <chrono>
#include <stdexcept>

namespace qs {

using namespace std::chrono_literals;

using Seconds = std::chrono::duration<double>;

/// A time on this machine's clock. Ages come from the server's clock and are never derived from an Instant.
using Instant = std::chrono::time_point<std::chrono::system_clock, Seconds>;

inline Instant clockNow()
{
    return std::chrono::system_clock::now();
}

inline double epochSeconds(Instant at)
{
    return at.time_since_epoch().count();
}

/// About 30,000 years. A time or a span from outside is cut to this, so that sums of them fit an integer.
constexpr Seconds longestSpan{1e12};

inline Seconds bounded(Seconds span)
{
    return std::clamp(span, -longestSpan, longestSpan);
}

inline std::chrono::milliseconds toMilliseconds(Seconds span)
{
    return std::chrono::round<std::chrono::milliseconds>(bounded(span));
}

struct TimeRange {
    Instant from;
    Instant to;

    Seconds length() const { return to - from; }
};

/// A failure whose message is fit to show to the user.
class Error : public std::runtime_error
{
public:
    explicit Error(const QString& message) : std::runtime_error(message.toStdString()) {}
    QString message() const { return QString::fromUtf8(what()); }
};

} // namespace qs
