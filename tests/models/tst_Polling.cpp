#include "tests/support/manytables.h"
#include "tests/support/otherstores.h"
#include "tests/support/sidecars.h"
#include "tests/support/suite.h"
#include "tests/support/tcpproxy.h"

/// The one poller: what it asks, how often, and what it says of a store that is slow or gone.
class PollingTest : public QObject
{
    Q_OBJECT

    static qint64 readyIn(const Watch& watch, const QString& queue)
    {
        return watch.queue(queue).ready.ifKnown().value_or(-1);
    }

private slots:
    void manyTablesTakeFourRoundTripsAndFailAlone_data()
    {
        QTest::addColumn<int>("major");
        QTest::addColumn<bool>("pooled");
        QTest::newRow("oldest") << installedServers().firstKey() << false;
        QTest::newRow("through PgBouncer") << newestMajor() << true;
    }

    void manyTablesTakeFourRoundTripsAndFailAlone()
    {
        QFETCH(int, major);
        QFETCH(bool, pooled);
        const auto server = startServer({}, major);
        Database db(*server);
        createPgmqQueues(db, 120, 3);
        createBossSchemas(db, 5);
        db.run("ALTER TABLE pgmq.q_q7 ALTER vt TYPE text");
        db.hold("migration", "BEGIN; LOCK pgmq.q_q8");
        const Bouncer bouncer(*server);
        Watch watch(pooled ? QString(db.url()).replace(say(":%1/", server->port()), say(":%1/", bouncer.port()))
                           : db.url());
        QCOMPARE(watch.sample().queues.size(), 121U + 15);
        QS_CONTAINS(watch.queue("q7").ready.reason(), "operator does not exist");
        QCOMPARE(watch.queue("q8").ready.reason(), "the table is locked");
        for (int i = 9; i <= 120; ++i)
            QCOMPARE(readyIn(watch, say("q%1", i)), 3);

        watch.poll();
        for (int i = 1; i <= 6; ++i) {
            db.runAndFlush(say(
                "INSERT INTO pgmq.q_q%1 (vt) VALUES (now()); INSERT INTO boss1.job (name) VALUES ('emails')", 100 + i));
            QVERIFY(watch.until(
                [&] { return watch.sample().cost.roundTrips > 4 || readyIn(watch, say("q%1", 100 + i)) == 4; }));
            QVERIFY(watch.sample().cost.roundTrips <= 4);
        }
    }

    void whatHasNotChangedIsNotReadAgain()
    {
        QS_NEEDS_POSTGRES(15);
        const auto server = startServer({"autovacuum=off"});
        Database db(*server);
        db.runAndFlush("CREATE TABLE outbox AS SELECT now() - interval '5 s' AS at; CREATE TABLE other (n int)");
        const QString config = "[[system]]\nname='o'\ntable='outbox'\nready='true'\ndue_at='at'";
        const QString scans = "SELECT seq_scan n FROM pg_stat_user_tables WHERE relname = 'outbox'";
        const qint64 before = db.number(scans);
        {
            Watch watch(db.url(), config);
            const Age first = watch.queue("outbox").oldestReady;
            for (int i = 0; i < 5; ++i)
                watch.poll(100ms);
            // With no commit at all, the figure is proved to hold still, and its age moves on.
            const Age later = watch.queue("outbox").oldestReady;
            QVERIFY(later.isExact() && later.readAt() > first.readAt());
            QVERIFY(std::chrono::abs((later.value() - first.value()) - (later.readAt() - first.readAt())) < 1ms);

            // With commits elsewhere, only the counters speak for it, and they may lag.
            db.run("INSERT INTO other VALUES (1)");
            watch.poll();
            QCOMPARE(watch.queue("outbox").ready.readAt(), later.readAt());
        }
        db.waitUntil("NOT EXISTS (SELECT FROM pg_stat_activity WHERE application_name = 'queuescope')");
        // One count, and one sample of what the jobs are made of.
        QCOMPARE(db.number(scans) - before, 2);
    }

    void aJobComesDueWithoutAnyWrite()
    {
        Database db;
        db.runFile("pg_boss_layout");
        db.runAndFlush("INSERT INTO pgboss.job (name, created_on, start_after) VALUES ('thumbnails', now() - interval "
                       "'1 h', now() + interval '4 s')");
        Watch watch(db.url());
        db.waitUntil("EXISTS (SELECT FROM pgboss.job WHERE name = 'thumbnails' AND start_after < now())");
        watch.poll();
        QCOMPARE(readyIn(watch, "thumbnails"), 1);
    }

    void aChangeThatTheCountersMissIsFoundByASecondLook_data() { addServerVersionRows(); }

    void aChangeThatTheCountersMissIsFoundByASecondLook()
    {
        QFETCH(int, major);
        Database db(major);
        db.runFile("fedify_layout");
        db.run("CREATE FUNCTION work() RETURNS void LANGUAGE sql AS $$INSERT INTO fedify_message_v2 (message) VALUES "
               "('1')$$");
        Watch watch(db.url());
        db.run("SET track_counts = off");
        db.run("SELECT work()");
        watch.poll();
        watch.clock().advance(1min);
        watch.poll();
        // The budget may put the second look off. Until then, the old count must not pass for a new one.
        const Count ready = watch.queue("fedify_message_v2").ready;
        QVERIFY(ready.ifKnown() == 1 || ready.readAt() < watch.sample().at - 5s);
        QVERIFY(watch.until([&] { return readyIn(watch, "fedify_message_v2") == 1; }, 1min));
    }

    void theBudgetFollowsTheNeed()
    {
        Database db;
        db.runFile("pg_boss_layout");
        const QString config =
            say("[[source]]\nname = 's'\nurl = '%1'\ncalm_budget_percent = 2\nincident_budget_percent = 25", db.url());
        Watch watch("s", config, std::nullopt);
        QVERIFY(!watch.sample().cost.coreShare.isKnown());
        QCOMPARE(watch.poll().cost.allowedShare, 0.02);
        QCOMPARE(Watch("s", config).sample().cost.allowedShare, 0.25);
        QCOMPARE(Watch(db.url(), {}, std::nullopt).sample().cost.allowedShare, 0.01);

        addBossJobs(db, "emails", 5, 20s);
        QVERIFY(watch.until([&] { return watch.sample().cost.isRaised; }));
        QCOMPARE(watch.sample().cost.allowedShare, 0.25);
        QVERIFY(watch.until([&] { return watch.sample().cost.coreShare.ifKnown() > 0; }));

        db.run("DELETE FROM pgboss.job");
        QVERIFY(watch.until([&] { return readyIn(watch, "emails") == 0; }));
        QVERIFY(watch.until([&] {
            watch.clock().advance(3s);
            return !watch.poll().cost.isRaised;
        }));
    }

    void aBudgetThatMakesNoSenseIsRefused()
    {
        for (const char* toml : {"calm_budget_percent = 0", "incident_budget_percent = 101",
                                 "calm_budget_percent = '1%'", "calm_budget_percent = 5\nincident_budget_percent = 2"})
            QVERIFY_THROWS_EXCEPTION(Error, configFrom(toml));
        QCOMPARE(configFrom("calm_budget_percent = 20").budget, (BudgetShares{0.2, 0.2}));
    }

    void aStoreThatStopsIsDown_data()
    {
        QTest::addColumn<QString>("kind");
        for (const char* kind : {"postgres", "mysql", "redis"})
            QTest::newRow(kind) << kind;
    }

    void aStoreThatStopsIsDown()
    {
        QFETCH(QString, kind);
        AnyStore store(kind);
        store.client("fill");
        TcpProxy proxy(store.port());
        Watch watch(proxy.reroute(store.url()));
        QVERIFY(watch.monitor().isLive() && watch.poll().cost.roundTrips <= 4);

        // The monitor goes by its own clock, so it knows even while the poller is stuck.
        proxy.setSilent(true);
        watch.clock().advance(10s);
        QVERIFY(!watch.monitor().isLive());
        QVERIFY(!watch.poll().isConnected());
        proxy.setSilent(false);
        QVERIFY(watch.until([&] { return watch.monitor().isLive(); }));
        QCOMPARE(readyIn(watch, "media"), 7);
    }

    void aSlowServerIsSlowAndIsAskedLess()
    {
        const auto server = startServer();
        Database db(*server);
        db.runFile("pg_boss_layout");
        TcpProxy proxy(server->port());
        Watch watch(proxy.reroute(db.url()));
        proxy.setRoundTrip(1600ms);
        QVERIFY(watch.until([&] { return watch.sample().isSlow; }));
        QCOMPARE(watch.poll().cost.allowedShare, 0.05);
        QS_CONTAINS(watch.verdict().headline, "The server is slow");
        QVERIFY(watch.monitor().isLive() && watch.queue("emails").scheduled.value() == 12);

        proxy.setRoundTrip(0ms);
        QVERIFY(watch.until([&] { return watch.verdict().health == Health::Healthy; }));
    }

    void aSleepStartsTheRatesAgain()
    {
        Database db;
        db.runFile("fedify_layout");
        Watch watch(db.url());
        QVERIFY(watch.until([&] { return watch.queue("fedify_message_v2").jobsIn.isKnown(); }));
        const int epoch = watch.sample().epoch;
        watch.clock().jump(8h);
        QVERIFY(!watch.monitor().isLive());
        QVERIFY(watch.poll().epoch > epoch && watch.monitor().isLive());
        QVERIFY(!watch.queue("fedify_message_v2").jobsIn.isKnown());
    }

    void aChangedDescriptionTakesEffectWhenItIsAdopted()
    {
        Database db;
        db.run("CREATE TABLE outbox AS SELECT generate_series(1, 10) AS n");
        const QString config = "[[system]]\nname='o'\ntable='outbox'\nready='n > %1'";
        Watch watch(db.url(), config.arg(2));
        QCOMPARE(readyIn(watch, "outbox"), 8);
        watch.monitor().adopt(configFrom(config.arg(7)));
        QTRY_COMPARE_WITH_TIMEOUT(readyIn(watch, "outbox"), 3, 120'000);
    }

    void aStandbyLosesOnlyWhatItRefuses()
    {
        const auto primary = startServer();
        Database db(*primary);
        db.run(readFile(sourcePath("tests/layouts/que.sql")));
        db.runFile("river_layout");
        db.run(
            "CREATE UNLOGGED TABLE IF NOT EXISTS river_leader (expires_at timestamptz); ALTER TABLE river_leader SET "
            "UNLOGGED;"
            "INSERT INTO river_job (queue, state, scheduled_at, created_at) VALUES ('late', 'retryable', now() - "
            "interval '1 h', '2020-01-01');"
            "INSERT INTO que_jobs (job_class, job_schema_version, expired_at) VALUES ('a', 2, NULL), ('b', 2, NULL), "
            "('c', 2, now());"
            "CREATE ROLE aurora LOGIN IN ROLE pg_monitor; GRANT SELECT ON ALL TABLES IN SCHEMA public TO aurora;"
            "REVOKE ALL ON FUNCTION pg_last_wal_receive_lsn FROM PUBLIC");
        const auto standby = startStandby(*primary);
        Watch watch(standby->url(db.url().section('/', -1)).replace("postgres@", "aurora@"));

        const QueueStats que = watch.queue("default");
        QCOMPARE(formatReading(que.ready) + formatReading(que.running) + formatReading(que.failed), "≈2?1");
        QS_CONTAINS(watch.blindSpots(), "que_lockers is unlogged");
        QS_CONTAINS(watch.blindSpots(), "the supervisor of public.river_job");
        QS_CONTAINS(watch.blindSpots(), "how far this standby is behind");
        QVERIFY(watch.sample().server->isStandby && !watch.sample().tables.at(0).deadTuples.isKnown());
        QCOMPARE(watch.awaitAlert("schedule-overdue").finding.subject.name, "scheduler");
    }
};

QS_SUITE(PollingTest)
#include "tst_Polling.moc"
