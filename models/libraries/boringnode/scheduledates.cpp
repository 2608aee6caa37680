#include "models/libraries/boringnode/scheduledates.h"

#include "models/figures/format.h"

#include <QRegularExpression>

namespace qs {

QTimeZone ianaZone(const QString& name)
{
    // Qt also takes POSIX rules, where "UTC+2" means two hours west.
    static const QRegularExpression form(R"(^(UTC|GMT|[A-Za-z_]+(/[\w+-]+)+)$)");
    const QTimeZone zone(name.toUtf8());
    if (!form.match(name).hasMatch() || !zone.isValid())
        throw Error(say("\"%1\" is not a known time zone; expected a name such as Europe/Paris or UTC.", name));
    return zone;
}

std::optional<ScheduleDate> readScheduleDate(const QString& text, const QTimeZone& zone)
{
    static const QRegularExpression form(
        R"(^(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)(\.\d+)?\s*(Z|[+-]\d\d(?::?\d\d)?)?$)");
    static const QRegularExpression digits(R"(^(-?\d{1,18})(\.0)?$)");
    const QString stored = text.trimmed();
    if (stored.isEmpty())
        return std::nullopt;
    if (const auto number = digits.match(stored); number.hasMatch())
        return ScheduleDate{number.captured(1).toLongLong()};

    const auto match = form.match(stored);
    const bool hasZone = match.hasCaptured(4);
    const QDateTime whole = QDateTime::fromString(
        match.captured(1) + 'T' + match.captured(2) + (hasZone ? match.captured(4) : "Z"), Qt::ISODate);
    if (!whole.isValid())
        throw Error(say("\"%1\" is not a date.", stored));
    // 0.8 cuts the microseconds of a time with an offset, and rounds those of one without.
    if (hasZone)
        return ScheduleDate{whole.toMSecsSinceEpoch() + match.captured(3).mid(1, 3).leftJustified(3, '0').toInt()};
    const qint64 wall = whole.toMSecsSinceEpoch() + qRound64(('0' + match.captured(3)).toDouble() * 1000);

    const auto offsetAt = [&](qint64 at) {
        return zone.offsetFromUtc(QDateTime::fromMSecsSinceEpoch(at, QTimeZone::utc())) * qint64(1000);
    };
    constexpr qint64 day = 86'400'000;
    const qint64 early = wall - offsetAt(wall - day);
    const qint64 late = wall - offsetAt(wall + day);
    const bool earlyFits = early + offsetAt(early) == wall;
    const bool lateFits = late + offsetAt(late) == wall;
    if (earlyFits && lateFits)
        return ScheduleDate{std::min(early, late), early == late ? ScheduleDate::None : ScheduleDate::Repeated, false};
    return ScheduleDate{lateFits ? late : early, earlyFits || lateFits ? ScheduleDate::None : ScheduleDate::Skipped,
                        false};
}

} // namespace qs
