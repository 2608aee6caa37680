#include "models/stores/sql/recurring/cron.h"
#include "models/stores/sql/recurring/lateness.h"
#include "models/stores/sql/recurring/schedulephrase.h"
#include "tests/support/suite.h"

/// Reading schedules and judging them, at fixed times.
class CronTest : public QObject
{
    Q_OBJECT

    static Instant at(const QString& utc)
    {
        return Instant(Seconds(static_cast<double>(QDateTime::fromString(utc + 'Z', Qt::ISODate).toSecsSinceEpoch())));
    }

    static RecurringJob judged(ScheduleFacts facts, const QString& lastRun, const QString& now)
    {
        facts.job.sinceLastRun = at(now) - at(lastRun);
        return judgeSchedules({facts}, {}, at(now)).at(0);
    }

private slots:
    void agreesWithCronParser()
    {
        const QStringList lines = runClient("cron", {"20251026", "3000"}).split('\n', Qt::SkipEmptyParts);
        QVERIFY(lines.size() > 2800);
        qsizetype atClockChanges = 0;
        for (const QString& line : lines) {
            const QStringList parts = line.split('|');
            const auto cron = Cron::parse(parts[0]);
            const QTimeZone zone(parts[1].toUtf8());
            const auto next = cron ? cron->next(Instant(Seconds(parts[2].toDouble())), zone) : std::nullopt;
            const double ours = epochSeconds(next.value_or(Instant()));
            if (ours == parts[3].toDouble())
                continue;
            // Only a run in an hour that is skipped or repeated may be left out.
            const auto offsetAt = [&](qint64 shift) {
                return zone.offsetFromUtc(QDateTime::fromSecsSinceEpoch(parts[3].toLongLong() + shift));
            };
            QVERIFY2(ours > parts[3].toDouble() && offsetAt(-3601) != offsetAt(3600),
                     qPrintable(line + " but " + QString::number(ours, 'f', 0)));
            ++atClockChanges;
        }
        QVERIFY(atClockChanges < lines.size() / 50);
    }

    void readsTheDaysAsEachLibraryDoes()
    {
        // The days on which it runs in the week from Monday, 2 June 2025.
        const auto days = [](const QString& fields, Cron::Flavor flavor) {
            const auto cron = Cron::parse("0 9 " + fields, flavor);
            QString found;
            for (int day = 2; cron && day <= 8; ++day) {
                const Instant midnight = at(QString("2025-06-0%1T00:00").arg(day));
                found += cron->next(midnight, std::chrono::seconds(0)) == midnight + 9h ? QString::number(day) : "";
            }
            return found;
        };
        const QMap<QString, QString> ofFugit{{"1-31 * 1", "2"},      {"*/1 * 1", "2"},        {"1/1 * 1", "2"},
                                             {"5,1-31 * 1", "2"},    {"1-30 * 1", "2345678"}, {"*/2 * 1", "2357"},
                                             {"* * 1/2", "2"},       {"* * sun/2", "8"},      {"* * */2", "3578"},
                                             {"* * 1-5/2", "246"},   {"* * *,1", "2"},        {"5 * */1", "2345678"},
                                             {"5 * 0-6", "2345678"}, {"5 * *", "5"}};
        for (const auto& [fields, expected] : ofFugit.asKeyValueRange())
            QCOMPARE(fields + ": " + days(fields, Cron::Flavor::Fugit), fields + ": " + expected);
        QCOMPARE(days("* * 1/2", Cron::Flavor::BothDays), "246");
        QCOMPARE(days("* * 1/2", Cron::Flavor::CronParser), "2468");
    }

    void refusesWhatItCannotRead()
    {
        for (const char* text : {"", "* * * *", "60 * * * *", "*/0 * * * *", "0 0 0 * *", "0 22-2 * * *", "0 0 15W * *",
                                 "0 0 * * mon%2", "H * * * *", "0 0 * foo *", "1,,2 * * * *", "FREQ=DAILY", "@reboot",
                                 "every 90 minutes", "every day at 12am", "every other tuesday", "every day at 25:00"})
            QVERIFY2(!Cron::parse(readSchedulePhrase(text).cron), text);
    }

    void readsFugitsCommonPhrases()
    {
        const QMap<QString, QString> phrases{{"every hour at minute 12", "12 */1 * * *|"},
                                             {"every 5 minutes", "*/5 * * * *|"},
                                             {"every 30 seconds", "*/30 * * * * *|"},
                                             {"at 5am every day", "0 5 * * *|"},
                                             {"every day at 4:30 pm", "30 16 * * *|"},
                                             {"every Monday and Thursday at noon", "0 12 * * mon,thu|"},
                                             {"every weekday at 8:00 in UTC", "0 8 * * 1-5|UTC"},
                                             {"every month", "0 0 1 * *|"},
                                             {"0 9 * * MON/2", "0 9 * * MON/2|"},
                                             {"0 9 * * * America/New_York", "0 9 * * *|America/New_York"}};
        for (const auto& [phrase, expected] : phrases.asKeyValueRange())
            QCOMPARE(readSchedulePhrase(phrase).cron + '|' + readSchedulePhrase(phrase).zone, expected);
    }

    void aZoneThatIsNotStoredIsTakenFromTheLastRun()
    {
        // 9:00 in New York, on a Friday.
        const ScheduleFacts facts{.job = {.expression = "every weekday at 9am", .isDeclared = true}};
        QCOMPARE(judged(facts, "2025-10-31T13:00", "2025-11-02T20:00").state, RecurringJob::OnTime);
        // The clocks have gone back, so Monday's run is an hour later.
        QCOMPARE(judged(facts, "2025-10-31T13:00", "2025-11-03T14:00").state, RecurringJob::OnTime);
        QCOMPARE(judged(facts, "2025-10-31T13:00", "2025-11-03T16:00").lateBy.value_or(0s).count(), 3 * 3600.0);
    }

    void whatCannotBeReadIsNeitherLateNorOnTime()
    {
        for (const RecurringJob& job :
             {RecurringJob{.expression = "FREQ=DAILY"}, RecurringJob{.expression = "0 0 30 2 *"},
              RecurringJob{.expression = "* * * * *", .zone = "Mars/Olympus"}})
            QCOMPARE(judged({.job = job}, "2025-06-01T00:00", "2025-06-04T00:00").state, RecurringJob::Unknown);
    }

    void pastRunsExcuseNightsAndWeekendsThatTheyCannotRuleOut()
    {
        const ScheduleFacts oneDay{.pattern = {96, 5min, 5min, 8h}};
        QCOMPARE(judged(oneDay, "2025-06-03T16:55", "2025-06-03T22:00").state, RecurringJob::Unknown);
        QCOMPARE(judged(oneDay, "2025-06-03T16:10", "2025-06-03T22:00").state, RecurringJob::Late);
        const ScheduleFacts fewDays{.pattern = {72, 1h, 1h, 71h}};
        QCOMPARE(judged(fewDays, "2025-06-06T23:00", "2025-06-08T12:00").state, RecurringJob::Unknown);
        QCOMPARE(judged(fewDays, "2025-06-03T23:00", "2025-06-04T12:00").state, RecurringJob::Late);
        const ScheduleFacts weekdays{.pattern = {10, 24h, 72h, 11 * 24h}};
        QCOMPARE(judged(weekdays, "2025-06-06T09:00", "2025-06-09T08:00").state, RecurringJob::OnTime);
        QCOMPARE(judged(weekdays, "2025-06-06T09:00", "2025-06-11T08:00").state, RecurringJob::Late);
    }
};

QS_SUITE(CronTest)
#include "tst_Cron.moc"
