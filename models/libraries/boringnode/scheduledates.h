#pragma once

#include <QDateTime>
#include <QTimeZone>

#include <optional>

namespace qs {

/// Throws an Error unless it is an IANA zone's name.
QTimeZone ianaZone(const QString& name);

struct ScheduleDate {
    enum Doubt { None, Repeated, Skipped };

    qint64 epochMs = 0;
    /// What daylight saving does to it.
    Doubt doubt = None;
    bool hadZone = true;
};

/// Reads a date as 0.7 stored it: epoch milliseconds, a time with an offset, or a wall-clock time in `zone`.
/// As in 0.8, a repeated time is its first occurrence, and a skipped one takes the offset from before the change.
/// Empty for no date; throws an Error for text that is not one.
std::optional<ScheduleDate> readScheduleDate(const QString& text, const QTimeZone& zone);

} // namespace qs
