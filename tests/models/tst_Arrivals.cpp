#include "models/alerts/registry.h"
#include "models/history/archive.h"
#include "models/rules/arrivalhabit.h"
#include "tests/support/suite.h"

class ArrivalsTest : public QObject
{
    Q_OBJECT

    /// 2 June 2025, 0:00 UTC.
    static constexpr Instant monday{Seconds(1'748'822'400)};
    static inline const QueueId orders{"river", "river_job", "orders"};

    static bool inOfficeHours(Instant at)
    {
        const double hours = std::fmod((at - monday) / 1h + 24 * 70, 24 * 7);
        return hours < 24 * 5 && std::fmod(hours, 24) >= 9 && std::fmod(hours, 24) < 17;
    }

    static ArrivalHabit::Verdict verdict(Seconds past, const std::function<bool(Instant)>& isBusy, TimeRange silence)
    {
        ArrivalProfile profile{silence.to - past};
        for (Instant at = profile.from; at < silence.to; at += ArrivalProfile::step)
            profile.jobs << (at < silence.from && isBusy(at) ? 50.0F : 0.0F);
        return habitDuring(profile, silence).verdict;
    }

    /// Watches a queue for a time, without a server.
    static Outcome watchFor(History& history, TimeRange range, double rate, Quality quality)
    {
        for (Instant at = range.from; at <= range.to; at += 20s) {
            history.add({.at = at,
                         .discovered = true,
                         .tables = {{.system = orders.system, .name = orders.table}},
                         .queues = {{.id = orders, .jobsIn = {rate, quality, at}}}});
        }
        const auto rule = std::find_if(allRules().begin(), allRules().end(),
                                       [](const Rule& each) { return each.id == u"arrivals-stopped"; });
        return rule->judge({history, rule->defaults, {.interval = 20s}});
    }

private slots:
    void nightsWeekendsAndBurstsAreNoWarning()
    {
        const auto always = [](Instant) { return true; };
        const Instant tuesday = monday + 24h;
        const Instant friday = monday + 4 * 24h;
        QCOMPARE(verdict(8 * 24h, inOfficeHours, {tuesday + 11h, tuesday + 11h + 20min}), ArrivalHabit::Stopped);
        QCOMPARE(verdict(8 * 24h, inOfficeHours, {tuesday + 17h, tuesday + 17h + 20min}), ArrivalHabit::Usual);
        QCOMPARE(verdict(8 * 24h, inOfficeHours, {tuesday + 16h, tuesday + 23h}), ArrivalHabit::Usual);
        QCOMPARE(verdict(8 * 24h, inOfficeHours, {tuesday + 17h, tuesday + 33h + 20min}), ArrivalHabit::Usual);
        QCOMPARE(verdict(8 * 24h, inOfficeHours, {friday + 17h, friday + 36h}), ArrivalHabit::Usual);
        QCOMPARE(verdict(3 * 24h, inOfficeHours, {friday + 17h, friday + 36h}), ArrivalHabit::Doubtful);
        QCOMPARE(verdict(12h, inOfficeHours, {tuesday + 17h, tuesday + 18h}), ArrivalHabit::Doubtful);
        QCOMPARE(verdict(80min, always, {tuesday + 17h, tuesday + 18h}), ArrivalHabit::Usual);
        QCOMPARE(verdict(24h, always, {tuesday + 17h, tuesday + 18h}), ArrivalHabit::Stopped);
        const auto hourly = [](Instant at) { return std::fmod(epochSeconds(at), 3600) < 300; };
        QCOMPARE(verdict(8 * 24h, hourly, {tuesday + 5min, tuesday + 55min}), ArrivalHabit::Usual);
    }

    void theHistoryFileGivesEarlierDaysAndALowerBoundProvesNoStop()
    {
        const QTemporaryDir folder;
        Archive archive(folder.filePath("history.sqlite"), 1 << 26);
        const Instant now = monday + 58h;
        for (const Instant day : {now - 48h, now - 24h}) {
            for (Instant at = day - 10min; at < day + 50min; at += 1min)
                archive.record("prod", {at, {{{Metric::JobsIn, orders}, {at, 2, 2, Quality::Exact}}}});
        }
        History history;
        history.remember(archive.arrivals("prod", now));
        const Outcome unproved = watchFor(history, {now - 20min, now}, 0, Quality::AtLeast);
        QVERIFY(unproved.firing.empty() && unproved.unknown.size() == 1);

        const Finding stopped = watchFor(history, {now + 20s, now + 20min + 20s}, 0, Quality::Exact).firing.at(0);
        QCOMPARE(stopped.summary,
                 "orders has had no new job for 20 min; at this time it usually gets about 7,200 an hour");
        QCOMPARE(stopped.severity, Severity::Warning);
        QVERIFY(watchFor(history, {now + 20min + 30s, now + 21min}, 1, Quality::AtLeast).firing.empty());
    }

    void theTablesOwnJobsGiveEarlierDays_data()
    {
        QTest::addColumn<QString>("system");
        QTest::addColumn<QString>("insert");
        QTest::addColumn<int>("gap");
        const char* const river =
            "river_job (queue, state, created_at, args) SELECT queue, 'completed', at, to_jsonb(padding)";
        const char* const pgBoss =
            "pgboss.job (name, state, created_on, data) SELECT queue, 'completed', at, to_jsonb(padding)";
        QTest::newRow("solid-queue") << "solid-queue"
                                     << "solid_queue_jobs (queue_name, class_name, created_at, updated_at, "
                                        "finished_at) SELECT queue, 'J', at, at, at"
                                     << 60;
        QTest::newRow("river, sampled") << "river" << river << 30;
        QTest::newRow("pg-boss, sampled") << "pg-boss" << pgBoss << 30;
    }

    void theTablesOwnJobsGiveEarlierDays()
    {
        QFETCH(QString, system);
        QFETCH(QString, insert);
        QFETCH(int, gap);
        Database db(gap < 60 ? newestMajor() : installedServers().firstKey());
        if (system == u"river")
            db.runFile("river_layout");
        else if (system == u"solid-queue")
            db.run(readFile(sourcePath("tests/layouts/solid-queue.sql")) + "SET TimeZone = 'UTC'");
        else
            runClient("pg-boss", {"12.30", db.url(), "fill"});
        // `own` has stopped. `empty` rests for the same 16 hours of every day, and `emails` goes on.
        db.run(
            say("TRUNCATE %1 CASCADE; INSERT INTO %2 FROM generate_series(7 * 86400 + 43200, 0, -%3) ago, "
                "unnest('{own,empty,emails}'::text[]) queue, repeat('x', (60 - %3) * 7) padding, "
                "LATERAL (SELECT now() - ago * interval '1 s' AS at) t WHERE CASE queue WHEN 'own' THEN ago > 5 * 3600 "
                "WHEN 'empty' THEN ago % 86400 BETWEEN 8 * 3600 AND 16 * 3600 ELSE true END",
                insert.section(' ', 0, 0), insert, gap));
        Watch watch(db.url(), "[rules.arrivals-stopped]\nhold = \"0s\"");
        const Finding stopped = watch.awaitAlert("arrivals-stopped").finding;
        QCOMPARE(watch.warnings(), "arrivals-stopped: " + stopped.summary);
        QS_CONTAINS(stopped.summary, "own has had no new job for ");
        QS_CONTAINS(stopped.cause, "of the 7 earlier days");
        QVERIFY(std::abs(factOf({.finding = stopped}, "silent_seconds").json.toDouble() - 5 * 3600) < 3600);
        QVERIFY(!db.run(stopped.sql).empty());

        db.run(say(
            "INSERT INTO %1 FROM (VALUES ('own', now(), 'x'::text)) t (queue, at, padding), generate_series(1, 5000)",
            insert));
        QVERIFY(watch.until([&] {
            watch.clock().advance(3min);
            return !watch.openAlert("arrivals-stopped");
        }));
    }
};

QS_SUITE(ArrivalsTest)
#include "tst_Arrivals.moc"
