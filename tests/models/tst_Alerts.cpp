#include "tests/support/suite.h"

/// The alerts on the four signals, each fired on a real server.
class AlertsTest : public QObject
{
    Q_OBJECT

private slots:
    void backlogAgeFollowsItsThresholds()
    {
        Database db;
        db.runFile("pg_boss_layout");
        addBossJobs(db, "emails", 5, 10min);
        addBossJobs(db, "thumbnails", 5, 10min);
        addBossJobs(db, "bounces", 5, 5h);
        Watch watch(db.url(), "[rules.backlog-age.queue.\"thumbnails\"]\nwarning = '1h'");
        watch.awaitAlert("backlog-age");
        QS_CONTAINS(watch.warnings(), "backlog-age: emails is 10 min behind");
        QVERIFY(!watch.warnings().contains("backlog-age: thumbnails") && !watch.warnings().contains("bounces"));
        QCOMPARE(watch.openAlert("backlog-age")->finding.severity, Severity::Warning);

        addBossJobs(db, "emails", 1, 40min);
        QVERIFY(watch.until([&] { return watch.openAlert("backlog-age")->finding.severity == Severity::Critical; }));
        db.run("TRUNCATE pgboss.job");
        QVERIFY(watch.until([&] { return !watch.openAlert("backlog-age"); }));
    }

    void backlogGrowing()
    {
        Database db;
        db.runFile("pg_boss_layout");
        startBossProducer(db, "emails", 100);
        Watch watch(db.url());
        const Alert alert = watch.awaitAlert("backlog-growing");
        QCOMPARE(alert.finding.subject.name, "emails");
        QVERIFY(factOf(alert, "growth_per_second").json.toDouble() > 10);
    }

    void subxactOverflowNamesTheSession()
    {
        QS_NEEDS_POSTGRES(16);
        Database db;
        db.runFile("river_layout");
        const QString savepoint = "SAVEPOINT s; INSERT INTO river_job DEFAULT VALUES; RELEASE s;";
        db.hold("at the limit", "BEGIN;" + savepoint.repeated(64));
        const int pid = db.hold("scheduler", "/* password=hunter2 */ BEGIN;" + savepoint.repeated(65));
        Watch watch(db.url());
        const Alert alert = watch.awaitAlert("subxact-overflow");
        QCOMPARE(factOf(alert, "pid").json.toInt(), pid);
        QCOMPARE(factOf(alert, "application").text, "scheduler");
        QVERIFY(factOf(alert, "query").text.startsWith("BEGIN;SAVEPOINT"));
        QVERIFY(!watch.warnings().contains("at the limit"));
    }

    void deadTuplesOnlyWhenVacuumWillNotCome()
    {
        Database db;
        db.runFile("fedify_layout");
        const QString churn = "INSERT INTO fedify_message_v2 (message) SELECT '1' FROM generate_series(1, 20000);"
                              "DELETE FROM fedify_message_v2";
        db.runAndFlush(churn);
        Watch watch(db.url());
        watch.during(4s);
        QCOMPARE(watch.warnings(), "");

        db.runAndFlush("ALTER TABLE fedify_message_v2 SET (autovacuum_enabled = off);" + churn);
        QVERIFY(factOf(watch.awaitAlert("dead-tuples"), "dead_tuples").json.toInt() >= 20'000);
        db.run("VACUUM fedify_message_v2");
        QVERIFY(watch.until([&] { return !watch.openAlert("dead-tuples"); }));
        QVERIFY(!watch.history().markers().empty());
    }

    void aLostConnectionIsAGapThatHeals()
    {
        const auto server = startServer();
        Database db(*server);
        db.runFile("pg_boss_layout");
        addBossJobs(db, "emails", 5, 10min);
        // Before 15 a new database's counters start a moment late, which would be a gap too.
        db.waitUntil("SELECT stats_reset IS NOT NULL OR current_setting('server_version_num')::int >= 150000 "
                     "FROM pg_stat_database WHERE datname = current_database()");
        Watch watch(db.url());
        watch.awaitAlert("backlog-age");

        server->stop();
        QCOMPARE(watch.awaitAlert("connection-lost").finding.severity, Severity::Critical);
        watch.during(8s);
        QVERIFY(watch.openAlert("backlog-age")->unconfirmed);
        QS_CONTAINS(watch.verdict().headline, "cannot reach the database");

        server->start();
        QVERIFY(watch.until([&] { return !watch.openAlert("connection-lost"); }));
        const auto points = watch.history()
                                .series(Metric::Ready, watch.queue("emails").id)
                                .over({watch.history().startedAt(), clockNow()}, 1000);
        QCOMPARE(std::count_if(points.begin(), points.end(), [](const Point& point) { return point.isGap(); }), 1);
        QCOMPARE(points.back().high, 5.0F);
    }

    void aHealthyBusyDatabaseRaisesNothing()
    {
        const auto server = startServer({"autovacuum_naptime=3s"});
        Database real(*server);
        const auto load = Background::client("pg-boss", {"12.40", real.url(), "healthy"});
        Database demo(*server);
        createDemoLayouts(demo);
        startHealthyLoad(demo);

        Watch watchReal(real.url(), {}, std::nullopt);
        Watch watchDemo(demo.url(), {}, std::nullopt);
        watchReal.until([&] { return !watchDemo.poll().isConnected(); }, 45s);
        QCOMPARE(watchReal.warnings(), "");
        QCOMPARE(watchDemo.warnings(), "");
        const Verdict verdict = watchDemo.verdict();
        QVERIFY2(verdict.health == Health::Healthy, qUtf8Printable(verdict.headline + ' ' + verdict.detail));
        QVERIFY(real.number("SELECT count(*) n FROM pgboss.job WHERE state = 'completed'") > 1000);
    }
};

QS_SUITE(AlertsTest)
#include "tst_Alerts.moc"
