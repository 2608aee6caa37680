#pragma once

#include "models/figures/jobdetails.h"
#include "models/figures/serverstats.h"

#include <type_traits>

namespace qs {

/// Fills %1, %2… in one pass, so a name that holds "%2" stays as it is.
template <typename... Args>
QString say(const char* pattern, const Args&... args)
{
    const auto asText = [](const auto& arg) {
        if constexpr (std::is_arithmetic_v<std::decay_t<decltype(arg)>>)
            return QString::number(arg);
        else
            return QString(arg);
    };
    return QString::fromUtf8(pattern).arg(asText(args)...);
}

/// "912", "5,120", "48 k", "1.2 M".
QString formatNumber(double value);
QString formatCount(qint64 value);
/// "1 job", "5,120 jobs".
QString formatCount(qint64 value, const QString& noun);
/// "40 ms", "12 s", "14 min", "3.5 h".
QString formatDuration(Seconds span);
/// "97.2%". It never rounds up to 100% or down to 0%.
QString formatShare(double share);
QString formatBytes(qint64 bytes);
/// Local time of day, with the date unless it is today.
QString formatClock(Instant at);
/// Local date and time.
QString formatDate(Instant at, bool withZone = false);
/// UTC, to the millisecond.
QString formatIso(Instant at);
/// "exact", "estimate", "lower_bound" or "unknown".
QString qualityName(Quality quality);

/// "≈" for an estimate, "≥" for a lower bound, "?" for unknown and "–" for not applicable.
QString withQuality(Quality quality, const QString& figure);
QString formatReading(const Count& count);
QString formatReading(const Age& age);
QString formatReading(const Rate& rate);
/// "±1,200"; empty where the count states no margin.
QString formatMargin(const Count& count);

/// "pid 4121 (reporting, idle in transaction for 32 min)".
QString describeSession(const Session& session);

/// "job 17 (Mailer)".
QString describeJob(const NamedJob& job);

/// Server text on one line, without control characters that a terminal would obey.
QString oneLine(const QString& text);

/// Reads "90s", "5m", "1h30m", "2 min" or "250ms". A bare number has no unit and is refused.
std::optional<Seconds> parseDuration(const QString& text);

} // namespace qs
