#pragma once

#include "models/figures/units.h"

#include <QDate>
#include <QTimeZone>

#include <bitset>
#include <optional>

namespace qs {

/// A cron expression of five fields, or of six with seconds first.
class Cron
{
public:
    /// Libraries differ on the days.
    enum class Flavor {
        /// npm's cron-parser: of a day of the month and a day of the week, either will do. `1/2` runs up to Sunday.
        CronParser,
        /// Oban: both must match, and `1/2` runs up to Saturday.
        BothDays,
        /// Either will do, but `1-31` is `*`. `1/2` is Monday alone, and a `*` among other weekdays adds none.
        Fugit,
    };

    /// Empty for whatever it cannot read with certainty.
    static std::optional<Cron> parse(const QString& expression, Flavor flavor = Flavor::CronParser);

    /// The first run after a time; empty if there is none in nine years. Libraries differ on a change of the clocks,
    /// so it promises the least: no run in an hour that is skipped, and one in an hour that is repeated.
    std::optional<Instant> next(Instant after, const QTimeZone& zone) const;
    /// The same, in a zone that is always this far ahead of UTC.
    std::optional<Instant> next(Instant after, std::chrono::seconds offset) const;
    /// Whether a zone that is some whole hours off changes nothing.
    bool runsEveryHour() const;

private:
    using Values = std::bitset<64>;

    bool readDays(const QString& field);
    bool readWeekdays(const QString& field, Flavor flavor);
    bool runsOn(QDate date) const;
    /// In seconds since 1970 on the wall clock.
    std::optional<qint64> nextOnWall(qint64 after) const;

    Values m_seconds, m_minutes, m_hours, m_days, m_months, m_weekdays;
    /// Bit 7 * n + weekday, for the nth such day of a month; n is 0 for the last.
    Values m_nthWeekdays;
    bool m_onLastDay = false;
    bool m_needsBothDays = true;
};

} // namespace qs
