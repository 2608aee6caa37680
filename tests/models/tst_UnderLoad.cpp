#include "tests/support/jobflow.h"
#include "tests/support/suite.h"

/// Figures and alerts on large tables while jobs flow through them.
class UnderLoadTest : public QObject
{
    Q_OBJECT

    /// Two rows to a page, which makes a large table quickly.
    static void fillWithFinished(Database& db, int pages)
    {
        db.runFile("pg_boss_layout");
        db.runAndFlush(say("DELETE FROM pgboss.job; ALTER TABLE pgboss.job_common ALTER data SET STORAGE PLAIN;"
                           "INSERT INTO pgboss.job (id, name, state, data, created_on, started_on, completed_on) "
                           "SELECT lpad(to_hex(n), 32, '0')::uuid, 'emails', 'completed', "
                           "to_jsonb(repeat('x', 3800)), at, at, at FROM generate_series(1, %1 * 2) n, (SELECT now() - "
                           "interval '2 h' AS at) t; ANALYZE pgboss.job",
                           pages));
    }

    static void addSizeRows()
    {
        QTest::addColumn<int>("major");
        QTest::addColumn<int>("pages");
        QTest::newRow("read whole now and then") << newestMajor() << 14'000;
        QTest::newRow("too large for that") << newestMajor() << 66'000;
        QTest::newRow("the same on the oldest server") << installedServers().firstKey() << 66'000;
    }

private slots:
    void aRampIsFollowedExactlyAndDrainsInTheTimeForecast()
    {
        Database db;
        fillWithFinished(db, 3000);
        JobFlow flow(db);
        Watch watch(db.url(), {}, 20s);
        flow.setRates(3000, 1000);
        // On a crowded machine a reading can be dated a moment off. The count at rest, below, has no such allowance.
        constexpr double lateBy = 3000;
        const auto isTrue = [&] {
            const Count ready = watch.queue("emails").ready;
            if (!ready.isKnown() ||
                (!ready.isLowerBound() && static_cast<double>(flow.errorOf(ready.value(), ready.readAt())) >
                                              ready.margin().value_or(0) + lateBy))
                throw Error(say("%1 is false, with %2 ready", formatReading(ready), flow.ready()));
            return true;
        };
        QVERIFY(watch.until([&] { return isTrue() && watch.openAlert("backlog-growing") && flow.ready() > 30'000; }));

        flow.setRates(0, 0);
        QVERIFY(watch.until([&] { return watch.queue("emails").ready.ifKnown() == flow.ready(); }));
        QVERIFY(watch.queue("emails").ready.isExact() && watch.queue("emails").oldestReady.isExact());
        QCOMPARE(db.number("SELECT count(*) n FROM pgboss.job WHERE state < 'active'"), flow.ready());

        // Only some of the table's traffic is this queue's.
        db.repeat("other", "INSERT INTO pgboss.job (name, state, started_on) VALUES ('thumbnails', 'completed', now())",
                  20ms);
        flow.setRates(0, 100);
        Watch draining(db.url(), "[rules.backlog-age]\nwarning = '1s'", 20s);
        const auto drainsIn = [&] {
            const Alert* alert = draining.openAlert("backlog-age");
            return alert && alert->finding.cause.contains("drains in")
                       ? factOf(*alert, "drains_in_seconds").json.toDouble()
                       : 0;
        };
        QVERIFY(draining.until([&] { return drainsIn() > 0; }));
        QVERIFY2(drainsIn() > static_cast<double>(flow.ready()) / 200, qPrintable(say("%1", drainsIn())));
    }

    void aHeldHorizonLeadsAndTheDepthStaysFresh()
    {
        Database db;
        fillWithFinished(db, 3000);
        JobFlow flow(db);
        db.hold("reporting", sqlFile("demo/open_report"));
        flow.add(100'000);
        flow.finish(100'000);
        flow.add(1500);
        flow.setRates(0, 20);
        Watch watch(db.url(), {}, std::nullopt);
        watch.awaitAlert("horizon-held");
        QSet<qint64> depths;
        QVERIFY(watch.until([&] { return (depths << watch.queue("emails").ready.value()).size() > 8; }));
        QCOMPARE(watch.alerts().front().rule, "horizon-held");
        QVERIFY2(!watch.warnings().contains("consumer-stalled") && !watch.warnings().contains("growing"),
                 qPrintable(watch.warnings()));
    }

    void eachQueueHasItsOwnRatesAndRunningJobs_data() { addSizeRows(); }

    void eachQueueHasItsOwnRatesAndRunningJobs()
    {
        QFETCH(int, major);
        QFETCH(int, pages);
        Database db(major);
        fillWithFinished(db, pages);
        // Two long jobs, which lie at the far end from where new rows go.
        db.run("DELETE FROM pgboss.job WHERE ctid < '(1,0)'");
        db.run("VACUUM pgboss.job");
        db.run("INSERT INTO pgboss.job (name, state, started_on) SELECT 'bounces', 'active', now() - interval '20 s' "
               "FROM generate_series(1, 2)");
        // Every page is looked at quickly only for a table with a backlog.
        addBossJobs(db, "bounces", 1, 1min);
        db.run("UPDATE pgboss.queue SET dead_letter = NULL");
        const QString run = "INSERT INTO pgboss.job (name, state, started_on) VALUES ('%1', 'completed', now())";
        db.repeat("busy", run.arg("emails"), 20ms);
        db.repeat("quiet", run.arg("thumbnails"), 1s);

        Watch watch(db.url());
        const auto truth = [&](const char* queue) {
            return static_cast<double>(db.number(say(
                       "SELECT count(*) n FROM pgboss.job WHERE name = '%1' AND created_on > now() - interval '10 s'",
                       queue))) /
                   10;
        };
        const auto isNear = [](const Rate& rate, double exact) {
            return rate.quality() == Quality::Estimate && std::abs(rate.value() - exact) <= exact * 0.25;
        };
        QVERIFY2(watch.until([&] {
            const QueueStats quiet = watch.queue("thumbnails");
            if (quiet.jobsIn.ifKnown() > 1.5)
                throw Error("one job a second was given as " + formatReading(quiet.jobsIn));
            const Count running = watch.queue("bounces").running;
            return running.ifKnown() == 2 && !running.isLowerBound() && quiet.jobsOut.ifKnown() > 0.5 &&
                   isNear(quiet.jobsIn, truth("thumbnails")) && isNear(watch.queue("emails").jobsOut, truth("emails"));
        }),
                 qUtf8Printable(formatReading(watch.queue("bounces").running) +
                                formatReading(watch.queue("thumbnails").jobsIn)));
    }

    void workersInsideLongJobsAreNotStalled()
    {
        Database db;
        fillWithFinished(db, 14'000);
        addBossJobs(db, "emails", 20, 50s);
        db.hold("worker", "UPDATE pgboss.job SET state = 'active', started_on = now() - interval '45 s' WHERE id IN "
                          "(SELECT id FROM pgboss.job WHERE state = 'created' LIMIT 2 FOR UPDATE SKIP LOCKED)");
        Watch watch(db.url());
        QVERIFY(watch.until([&] { return watch.queue("emails").running.isKnown(); }));
        watch.during(8s);
        QCOMPARE(watch.queue("emails").running.ifKnown(), 2);
        QVERIFY2(!watch.warnings().contains("consumer-stalled"), qPrintable(watch.warnings()));

        db.run("UPDATE pgboss.job SET state = 'completed' WHERE state = 'active'");
        QCOMPARE(watch.awaitAlert("consumer-stalled").finding.subject.name, "emails");
    }

    void withNoIndexAnEstimateKeepsToItsMargin_data() { addServerVersionRows(); }

    void withNoIndexAnEstimateKeepsToItsMargin()
    {
        QFETCH(int, major);
        Database db(major);
        db.run("CREATE TABLE outbox (sent bool, at timestamptz) WITH (fillfactor = 10); INSERT INTO outbox SELECT n % "
               "3 > 0 OR n < 800000, "
               "now() - interval '1 h' FROM generate_series(1, 1300000) n");
        const qint64 truth = db.number("SELECT count(*) n FROM outbox WHERE NOT sent");
        Watch watch(db.url(), "[[system]]\nname='o'\ntable='outbox'\nready='NOT sent'\ndue_at='at'");
        for (int i = 0; i < 4; ++i) {
            const Count ready = watch.queue("outbox").ready;
            QCOMPARE(ready.quality(), Quality::Estimate);
            QVERIFY2(static_cast<double>(std::abs(ready.value() - truth)) <= ready.margin() &&
                         ready.margin() < truth / 10,
                     qUtf8Printable(formatReading(ready)));
            db.run("INSERT INTO outbox VALUES (true, now())");
            QVERIFY(watch.until([&] { return watch.queue("outbox").ready.readAt() > ready.readAt(); }));
        }
    }
};

QS_SUITE(UnderLoadTest)
#include "tst_UnderLoad.moc"
