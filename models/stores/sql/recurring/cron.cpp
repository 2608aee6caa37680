#include "models/stores/sql/recurring/cron.h"

#include <QHash>
#include <QRegularExpression>

#include <cmath>

namespace qs {

namespace {

constexpr qint64 secondsInDay = 86'400;

struct CronField {
    int lowest = 0;
    int highest = 0;
    /// Of its values, from the lowest on.
    QStringList names;

    std::optional<int> valueOf(const QString& word) const
    {
        bool isNumber = false;
        const int number = word.toInt(&isNumber);
        const int value = isNumber ? number : lowest + static_cast<int>(names.indexOf(word));
        return value >= lowest && value <= highest ? std::optional(value) : std::nullopt;
    }

    bool read(const QString& list, std::bitset<64>& values) const
    {
        static const QRegularExpression form(R"(^(?:[*?]|(\w+)(?:-(\w+))?)(?:/(\d{1,4}))?$)");
        for (const QString& item : list.split(',')) {
            const auto match = form.match(item);
            const bool hasStep = match.hasCaptured(3);
            const auto first = match.hasCaptured(1) ? valueOf(match.captured(1)) : lowest;
            const auto last = match.hasCaptured(2)               ? valueOf(match.captured(2))
                              : match.hasCaptured(1) && !hasStep ? first
                                                                 : highest;
            const int step = hasStep ? match.captured(3).toInt() : 1;
            if (!match.hasMatch() || !first || !last || *last < *first || step == 0)
                return false;
            for (int value = *first; value <= *last; value += step)
                values.set(value);
        }
        return true;
    }
};

Instant instantOfSecond(qint64 second)
{
    return Instant(Seconds(static_cast<double>(second)));
}

qint64 wholeSecondOf(Instant at)
{
    return static_cast<qint64>(std::floor(epochSeconds(at)));
}

} // namespace

std::optional<Cron> Cron::parse(const QString& expression, Flavor flavor)
{
    static const QHash<QString, QString> aliases{
        {"@yearly", "0 0 1 1 *"}, {"@annually", "0 0 1 1 *"}, {"@monthly", "0 0 1 * *"}, {"@weekly", "0 0 * * 0"},
        {"@daily", "0 0 * * *"},  {"@midnight", "0 0 * * *"}, {"@hourly", "0 * * * *"}};
    static const CronField months{1, 12, QString("jan feb mar apr may jun jul aug sep oct nov dec").split(' ')};
    const QString text = expression.simplified().toLower();
    QStringList fields = aliases.value(text, text).split(' ');
    if (fields.size() == 5)
        fields.prepend("0");
    Cron cron;
    if (fields.size() != 6 || !CronField{0, 59}.read(fields[0], cron.m_seconds) ||
        !CronField{0, 59}.read(fields[1], cron.m_minutes) || !CronField{0, 23}.read(fields[2], cron.m_hours) ||
        !cron.readDays(fields[3]) || !months.read(fields[4], cron.m_months) || !cron.readWeekdays(fields[5], flavor))
        return std::nullopt;
    const auto isAny = [](const QString& field) { return field == u"*" || field == u"?"; };
    static const QRegularExpression wholeMonth(R"((^|,)((\*|0?1-31)(/0?1)?|0?1/0?1)(,|$))");
    static const QRegularExpression onlyStars(R"(^\*(,\*)*$)");
    cron.m_needsBothDays =
        flavor == Flavor::BothDays || isAny(fields[3]) || isAny(fields[5]) ||
        (flavor == Flavor::Fugit && (fields[3].contains(wholeMonth) || fields[5].contains(onlyStars)));
    return cron;
}

bool Cron::readDays(const QString& field)
{
    QStringList items = field.split(',');
    m_onLastDay = items.removeAll(u"l") + items.removeAll(u"last") > 0;
    return items.isEmpty() || CronField{1, 31}.read(items.join(','), m_days);
}

bool Cron::readWeekdays(const QString& field, Flavor flavor)
{
    static const CronField weekdays{0, 7, QString("sun mon tue wed thu fri sat").split(' ')};
    static const QRegularExpression nth(R"(^(\d|[a-z]{3})(?:#([1-5])|#?l|#last|#-1)$)");
    static const QRegularExpression openStep(R"(^(\w+)(/\d+)$)");
    QStringList items = field.split(',');
    if (flavor == Flavor::Fugit && items.count(u"*") < items.size())
        items.removeAll(u"*");
    for (QString& item : items) {
        if (flavor != Flavor::CronParser)
            item.replace(openStep, flavor == Flavor::Fugit ? R"(\1-\1\2)" : R"(\1-6\2)");
        const auto match = nth.match(item);
        if (const auto day = match.hasMatch() ? weekdays.valueOf(match.captured(1)) : std::nullopt)
            m_nthWeekdays.set(7 * match.captured(2).toInt() + *day % 7);
        else if (!weekdays.read(item, m_weekdays))
            return false;
    }
    m_weekdays[0] = m_weekdays[0] || m_weekdays[7];
    return true;
}

bool Cron::runsOn(QDate date) const
{
    if (!m_months[date.month()])
        return false;
    const int day = date.day();
    const int daysLeft = date.daysInMonth() - day;
    const int weekday = date.dayOfWeek() % 7;
    const bool byDay = m_days[day] || (m_onLastDay && daysLeft == 0);
    const bool byWeekday =
        m_weekdays[weekday] || m_nthWeekdays[7 * ((day + 6) / 7) + weekday] || (daysLeft < 7 && m_nthWeekdays[weekday]);
    return m_needsBothDays ? byDay && byWeekday : byDay || byWeekday;
}

bool Cron::runsEveryHour() const
{
    return m_hours.count() == 24 && m_days.count() == 31 && m_months.count() == 12 && m_weekdays.count() == 8;
}

std::optional<qint64> Cron::nextOnWall(qint64 after) const
{
    // 29 February can be eight years away.
    const qint64 end = after + secondsInDay * 366 * 9;
    static const QDate epoch(1970, 1, 1);
    for (qint64 at = std::max<qint64>(after + 1, 0); at < end;) {
        const qint64 midnight = at - at % secondsInDay;
        const bool runsToday = runsOn(epoch.addDays(at / secondsInDay));
        while (runsToday && at < midnight + secondsInDay) {
            if (!m_hours[at % secondsInDay / 3600])
                at += 3600 - at % 3600;
            else if (!m_minutes[at % 3600 / 60])
                at += 60 - at % 60;
            else if (!m_seconds[at % 60])
                ++at;
            else
                return at;
        }
        at = midnight + secondsInDay;
    }
    return std::nullopt;
}

std::optional<Instant> Cron::next(Instant after, std::chrono::seconds offset) const
{
    const auto wall = nextOnWall(wholeSecondOf(after) + offset.count());
    return wall ? std::optional(instantOfSecond(*wall - offset.count())) : std::nullopt;
}

std::optional<Instant> Cron::next(Instant after, const QTimeZone& zone) const
{
    const auto offsetAt = [&](qint64 at) {
        return zone.offsetFromUtc(QDateTime::fromSecsSinceEpoch(at, QTimeZone::utc()));
    };
    const qint64 start = wholeSecondOf(after);
    auto wall = nextOnWall(start + offsetAt(start));
    // An expression may name nothing but the skipped hour.
    for (; wall && *wall < start + secondsInDay * 366 * 9; wall = nextOnWall(*wall)) {
        for (const int offset : {offsetAt(*wall - secondsInDay), offsetAt(*wall + secondsInDay)}) {
            if (const qint64 at = *wall - offset; at > start && offsetAt(at) == offset)
                return instantOfSecond(at);
        }
    }
    return std::nullopt;
}

} // namespace qs
