#include "models/libraries/boringnode/conversion.h"

#include "models/figures/format.h"
#include "models/libraries/boringnode/scheduledates.h"
#include "models/libraries/boringnode/sqlstore.h"

#include <QRegularExpression>

namespace qs {

namespace {

enum StoredField {
    NextRunField = 2,
    LastRunField = 3,
    CreatedField = 4,
    IdField,
    CronField,
    CronZoneField,
    EveryField,
    NowField
};
constexpr int mostSchedules = 10'000;

/// A half-way table may hold a date in its old column, its new one, or only the temporary one.
const SqlColumn& sourceOf(const SqlTable& table, const QString& name)
{
    const SqlColumn* column = table.column(name) ? table.column(name) : table.column(name + epochSuffix);
    if (!column)
        throw Error(say("%1 has no column %2.", table.name, name));
    return *column;
}

QString offsetName(int minutes)
{
    return say("UTC%1%2", minutes < 0 ? "-" : "+", QTime(0, 0).addSecs(std::abs(minutes) * 60).toString("HH:mm"));
}

struct ZoneClue {
    QString suggestion;
    QString reason;
    bool fitsChosen = true;
};

/// A cron at a fixed time of day shows how far its stored next run is from that time. Failing that, a frequent
/// schedule last ran when 0.7 stopped, which is usually just now.
std::optional<ZoneClue> clueIn(const QStringList& row, const QTimeZone& chosen)
{
    static const QRegularExpression fixedTime(R"(^(?:\S+ )?(\d+) (\d+) \S+ \S+ \S+$)");
    const auto cron = fixedTime.match(row[CronField].simplified());
    const QTimeZone cronZone(row[CronZoneField].toUtf8());
    const auto next = readScheduleDate(row[NextRunField], QTimeZone::utc());
    if (cron.hasMatch() && cronZone.isValid() && next && !next->hadZone) {
        const auto onTime = [&](qint64 at) {
            const QTime time = QDateTime::fromMSecsSinceEpoch(at, cronZone).time();
            return time.minute() == cron.captured(1).toInt() && time.hour() == cron.captured(2).toInt();
        };
        const auto fits = [&](const QTimeZone& zone) {
            return onTime(readScheduleDate(row[NextRunField], zone).value_or(ScheduleDate()).epochMs);
        };
        for (int minutes = -11 * 60; minutes <= 14 * 60; minutes += 15) {
            if (onTime(next->epochMs - minutes * qint64(60'000))) {
                return ZoneClue{fits(cronZone) ? row[CronZoneField]
                                : minutes == 0 ? "UTC"
                                               : "a zone at " + offsetName(minutes),
                                say("\"%1\" runs at \"%2\" in %3, and its next run is stored as %4", row[IdField],
                                    row[CronField], row[CronZoneField], row[NextRunField]),
                                fits(chosen)};
            }
        }
    }
    const auto last = readScheduleDate(row[LastRunField], QTimeZone::utc());
    if (!last || last->hadZone)
        return std::nullopt;
    const qint64 now = row[NowField].toLongLong();
    const qint64 ahead = readScheduleDate(row[LastRunField], chosen).value_or(ScheduleDate()).epochMs - now;
    const int minutes = qRound(static_cast<double>(last->epochMs - now) / 1'800'000) * 30;
    if (const qint64 every = row[EveryField].toLongLong();
        every > 0 && every <= 600'000 && std::abs(minutes) <= 14 * 60) {
        return ZoneClue{minutes == 0 ? "UTC" : "a zone at " + offsetName(minutes),
                        say("\"%1\" last ran at %2, if 0.7 stopped only just now", row[IdField], row[LastRunField]),
                        std::abs(ahead) < 1'500'000};
    }
    if (ahead > 300'000)
        return ZoneClue{"a zone further east", say("\"%1\" would last have run in the future", row[IdField]), false};
    return std::nullopt;
}

QTimeZone chooseZone(const TextRows& rows, bool needed, Plan& plan)
{
    const QString named = plan.request.settings.value("timezone");
    const QTimeZone zone = named.isEmpty() ? QTimeZone::utc() : ianaZone(named);
    if (!needed) {
        plan.pass("The stored dates are exact, so no time zone is needed.");
        return QTimeZone::utc();
    }
    int said = 0;
    for (const QStringList& row : rows) {
        const auto clue = clueIn(row, zone);
        if (clue && named.isEmpty() && said++ < 3)
            plan.warn(say("The data suggests %1: %2.", clue->suggestion, clue->reason));
        else if (clue && !named.isEmpty() && !clue->fitsChosen && said++ < 3)
            plan.warn(say("The data contradicts %1 and suggests %2: %3.", named, clue->suggestion, clue->reason));
    }
    if (named.isEmpty()) {
        throw Error("These dates carry no zone, and a wrong one would shift every schedule. Set timezone to the zone "
                    "that the 0.7 "
                    "processes ran in (UTC if mysql2 had timezone: 'Z').");
    }
    return zone;
}

} // namespace

std::vector<ConvertedSchedule> convertSchedules(SqlLink& link, const SqlTable& table, Plan& plan)
{
    QStringList selected;
    bool zoneless = false;
    for (const QString& name : scheduleDateColumns) {
        const SqlColumn& source = sourceOf(table, name);
        selected << asText(link.dialect(), source);
        zoneless = zoneless || (!source.isInteger() && !source.type.endsWith("with time zone") &&
                                !boringnodeOn(link.dialect()).datesAreUtc);
    }
    const TextRows rows = link.query(
        say("SELECT %1, id, cron_expression, timezone, every_ms, %2 FROM %3 ORDER BY id LIMIT %4", selected.join(", "),
            boringnodeOn(link.dialect()).nowMs, table.reference(link.dialect()), mostSchedules + 1));
    if (rows.size() > mostSchedules)
        throw Error("The upgrade takes 10,000 schedules at most.");
    const QTimeZone zone = chooseZone(rows, zoneless, plan);

    std::vector<ConvertedSchedule> converted;
    for (const QStringList& row : rows) {
        ConvertedSchedule& schedule = converted.emplace_back(ConvertedSchedule{row[IdField]});
        for (qsizetype i = 0; i < scheduleDateColumns.size(); ++i) {
            const QString what = say("%1 of \"%2\"", scheduleDateColumns[i], schedule.id);
            std::optional<ScheduleDate> date;
            try {
                date = readScheduleDate(row[i], zone);
            } catch (const Error& error) {
                throw Error(what + ": " + error.message());
            }
            if (!date && i == CreatedField)
                throw Error(say("The %1 is empty, and 0.8 requires one. Set it first.", what));
            schedule.epochs.push_back(date ? std::optional(date->epochMs) : std::nullopt);
            if (!date)
                continue;
            const QString after = QDateTime::fromMSecsSinceEpoch(date->epochMs).toUTC().toString(Qt::ISODateWithMs);
            plan.preview.push_back({what, row[i], after, {}, date->epochMs});
            if (date->doubt == ScheduleDate::Repeated)
                plan.warn(
                    say("Daylight saving makes the %1, %2, ambiguous; the first is taken, %3.", what, row[i], after));
            else if (date->doubt == ScheduleDate::Skipped)
                plan.warn(
                    say("Daylight saving makes the %1, %2, impossible; it takes the offset from before the change, %3.",
                        what, row[i], after));
        }
    }
    return converted;
}

} // namespace qs
