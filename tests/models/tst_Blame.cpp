#include "tests/support/suite.h"

/// Who is blamed, and who is not.
class BlameTest : public QObject
{
    Q_OBJECT

    static constexpr auto churn = "INSERT INTO fedify_message_v2 (message) SELECT '1' FROM generate_series(1, 20000);"
                                  "DELETE FROM fedify_message_v2";

    static QStringList causesOf(const Alert& alert)
    {
        QStringList rules;
        for (const AlertKey& cause : alert.causes)
            rules << cause.rule;
        return rules;
    }

private slots:
    void judgesAnIndexByItsShape_data()
    {
        QTest::addColumn<QString>("shape");
        QTest::addColumn<bool>("serves");
        const auto row = [](const char* shape, bool serves) { QTest::newRow(shape) << shape << serves; };
        row("(name, priority DESC, created_on) WHERE NOT blocked AND state < 'active'", true);
        row("(name, priority, created_on DESC) WHERE state < 'active'", true);
        row("(name, priority, created_on) WHERE state < 'active'", false);
        row("(name, priority DESC NULLS LAST, created_on) WHERE state < 'active'", false);
        row("(name, created_on, priority DESC) WHERE state < 'active'", false);
        row("(priority DESC, created_on) WHERE state < 'active'", false);
        row("(name, priority DESC, created_on)", false);
        row("(name, priority DESC, created_on) WHERE state = 'created'", false);
        row("(name, priority DESC, created_on) WHERE state <> 'cancelled'", false);
    }

    void judgesAnIndexByItsShape()
    {
        QFETCH(QString, shape);
        QFETCH(bool, serves);
        Database db(installedServers().firstKey());
        db.runFile("pg_boss_layout");
        db.run(say("DROP INDEX pgboss.job_common_i11; CREATE INDEX %1 ON pgboss.job_common %2",
                   serves ? "mine" : "job_common_i11", shape));
        const Watch watch(db.url(), {}, 0s);
        QVERIFY2(watch.sample().tables.at(0).indexes.isKnown(), qPrintable(watch.blindSpots()));
        QCOMPARE(watch.openAlert("fetch-index") == nullptr, serves);
    }

    void checksEachPartitionOfRealPgBoss()
    {
        Database old;
        runClient("pg-boss", {"12.29", old.url(), "fill"});
        const Alert quiet = Watch(old.url(), {}, 0s).awaitAlert("fetch-index");
        QCOMPARE(quiet.finding.severity, Severity::Info);
        QCOMPARE(factOf(quiet, "partitions").json.toArray().size(), 2);

        Database db;
        runClient("pg-boss", {"12.30", db.url(), "fill"});
        QVERIFY(!Watch(db.url(), {}, 0s).openAlert("fetch-index"));
        db.run("UPDATE pg_index SET indisvalid = false WHERE indexrelid = 'pgboss.job_common_i11'::regclass");
        const Alert invalid = Watch(db.url(), {}, 0s).awaitAlert("fetch-index");
        QS_CONTAINS(invalid.finding.summary, "pgboss.job_common is INVALID");
        QCOMPARE(factOf(invalid, "partitions").json.toArray().size(), 1);
    }

    void failedJobsAtTheFrontOfTheIndexSlowTheFetch()
    {
        Database db;
        db.run(
            "CREATE TABLE delayed_jobs (id serial, handler text, priority int DEFAULT 0, attempts int, run_at "
            "timestamptz, "
            "locked_at timestamptz, locked_by text, failed_at timestamptz, last_error text, queue text DEFAULT "
            "'default');"
            "CREATE INDEX delayed_jobs_priority ON delayed_jobs (priority, run_at);"
            "INSERT INTO delayed_jobs (run_at) SELECT now() - interval '20 min' FROM generate_series(1, 4000);"
            "INSERT INTO delayed_jobs (priority, run_at, failed_at) SELECT 1, at, at FROM generate_series(1, 10000), "
            "(SELECT now() - interval '9 days' AS at) t; ANALYZE");
        QVERIFY(!Watch(db.url(), {}, 0s).openAlert("fetch-index"));
        db.runAndFlush("UPDATE delayed_jobs SET priority = 0 WHERE priority = 1");
        db.run("VACUUM ANALYZE");
        Watch watch(db.url());
        QS_CONTAINS(watch.awaitAlert("fetch-index").finding.summary, "holds failed jobs too");
        QVERIFY(causesOf(watch.awaitAlert("backlog-age")).contains("fetch-index"));
    }

    void aGinIndexKeepsTheSizeOfJobsThatAreGone()
    {
        Database db;
        db.runFile("river_layout");
        db.runAndFlush(
            "INSERT INTO river_job (state, args) SELECT 'completed', (SELECT jsonb_agg(md5(n || '-' || k) || "
            "md5(k || '-' || n)) FROM generate_series(1, 50) k) FROM generate_series(1, 6000) n;"
            "CREATE INDEX river_job_args_index ON river_job USING gin (args)");
        db.run("ANALYZE");
        QVERIFY(!Watch(db.url(), {}, 0s).openAlert("index-bloat"));
        db.runAndFlush("DELETE FROM river_job");
        db.run("VACUUM (ANALYZE, INDEX_CLEANUP on) river_job");
        QS_CONTAINS(Watch(db.url()).awaitAlert("index-bloat").finding.summary, "river_job_args_index");
    }

    void namesEveryHolderAndNoBystander()
    {
        const auto server = startServer();
        Database db(*server);
        Database other(*server);
        db.runFile("fedify_layout");
        db.run("CREATE TABLE notes (n int)");
        db.hold("read committed", "BEGIN; SELECT 1");
        other.hold("elsewhere", "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
        db.run("BEGIN; INSERT INTO notes VALUES (1); PREPARE TRANSACTION 'two''phase'");
        db.hold("writer", "BEGIN; INSERT INTO notes VALUES (2)");
        db.repeat("long query", "SELECT pg_sleep(100)", 1h);
        db.runAndFlush(churn);

        Watch watch(db.url());
        watch.during(3s);
        const Alert alert = watch.awaitAlert("horizon-held");
        QCOMPARE(alert.finding.subject.name, "two'phase");
        QS_CONTAINS(alert.finding.nextStep, "ROLLBACK PREPARED 'two''phase'");
        const QString holders = factOf(alert, "holders").text;
        QS_CONTAINS(holders, "writer");
        QS_CONTAINS(holders, "long query");
        QVERIFY2(!holders.contains("elsewhere") && !holders.contains("read committed"), qPrintable(holders));
    }

    void namesAStandbysFeedbackAndItsSlot()
    {
        for (const bool withSlot : {false, true}) {
            const auto primary = startServer();
            Database db(*primary);
            db.runFile("fedify_layout");
            db.run("SELECT pg_create_physical_replication_slot('replica')");
            const auto standby =
                startStandby(*primary, {"hot_standby_feedback=on", "wal_receiver_status_interval=1",
                                        withSlot ? "primary_slot_name=replica" : "primary_slot_name="});
            Stage replica(ConnectionSpec::parse(standby->url(db.url().section('/', -1))));
            replica.hold("analyst", "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
            db.waitUntil("EXISTS (SELECT FROM pg_stat_replication r, pg_replication_slots s WHERE "
                         "coalesce(r.backend_xmin, s.xmin) IS NOT NULL)");
            db.runAndFlush(churn);
            QS_CONTAINS(Watch(db.url()).awaitAlert("horizon-held").finding.summary,
                        withSlot ? "replication slot replica" : "feedback from standby");
        }
    }

    void aHeldHorizonIsNotTheCauseOfABacklogWhoseFetchIsCheap()
    {
        Database db;
        db.runFile("pg_boss_layout");
        db.runFile("fedify_layout");
        db.hold("reporting", sqlFile("demo/open_report"));
        db.runAndFlush(
            "INSERT INTO pgboss.job (name, state) SELECT 'emails', 'completed' FROM generate_series(1, 20000);"
            "DELETE FROM pgboss.job WHERE state = 'completed'");
        addBossJobs(db, "emails", 50, 10min);
        Watch watch(db.url());
        watch.during(4s);
        QCOMPARE(causesOf(watch.awaitAlert("dead-tuples")), QStringList{"horizon-held"});
        const Alert backlog = watch.awaitAlert("backlog-age");
        QCOMPARE(causesOf(backlog), QStringList{"consumer-stalled"});
        QS_CONTAINS(backlog.finding.cause, "will not drain");
        QS_CONTAINS(watch.awaitAlert("consumer-stalled").finding.cause, "No session was seen to fetch");
    }

    void saysBothWhereTwoCausesFit()
    {
        Database db;
        runClient("fedify", {db.url(), "fill", "fedify_message_v2"});
        db.runAndFlush("INSERT INTO fedify_message_v2 (message, created) SELECT '1', now() - interval '11 h' FROM "
                       "generate_series(1, 4000)");
        Watch watch(db.url());
        watch.awaitAlert("consumer-stalled");
        QCOMPARE(causesOf(watch.awaitAlert("backlog-age")), QStringList({"consumer-stalled", "fetch-index"}));
    }

    void aPausedQueueIsANoteAndRiversSchedulerIsNotItsWorkers()
    {
        Database db;
        db.runFile("river_layout");
        db.run(
            "UPDATE river_queue SET paused_at = now(); INSERT INTO river_job (queue, created_at, scheduled_at) VALUES "
            "('orders', now() - interval '1 h', now() - interval '1 h')");
        Watch watch(db.url());
        QCOMPARE(watch.awaitAlert("consumer-stalled").finding.severity, Severity::Info);
        QCOMPARE(watch.warnings(), "");
        db.run("INSERT INTO river_job (queue, state, created_at, scheduled_at) VALUES ('late', 'retryable', now() - "
               "interval '2 h', now() - interval '1 h')");
        watch.awaitAlert("schedule-overdue");
        QCOMPARE(watch.alerts().front().rule, "schedule-overdue");
    }

    void aRealFailedStrictFifoJobIsNotAStall()
    {
        Database db;
        const QString failed = runClient("pg-boss", {"12.30", db.url(), "freeze"});
        db.run("UPDATE pgboss.job SET created_on = created_on - interval '1 h', start_after = start_after - interval "
               "'1 h', started_on = started_on - interval '1 h'");
        Watch watch(db.url());
        QCOMPARE(factOf(watch.awaitAlert("head-of-line"), "job").text, failed);
        QCOMPARE(causesOf(watch.awaitAlert("backlog-age")), QStringList{"head-of-line"});
    }

    void aSingletonOrGroupLimitIsNotAStall_data()
    {
        QTest::addColumn<QString>("values");
        QTest::newRow("singleton") << "'singleton', 'k', NULL";
        QTest::newRow("group limit") << "'standard', NULL, 'k'";
    }

    void aSingletonOrGroupLimitIsNotAStall()
    {
        QFETCH(QString, values);
        Database db;
        runClient("pg-boss", {"12.30", db.url(), "fill"});
        db.run(say(
            "INSERT INTO pgboss.job (name, state, policy, singleton_key, group_id, created_on, start_after, started_on)"
            " SELECT 'empty', state::pgboss.job_state, %1, at, at, CASE state WHEN 'active' THEN at END"
            " FROM unnest('{active, created, created}'::text[]) state, (SELECT now() - interval '8 min' AS at) t",
            values));
        Watch watch(db.url());
        const Alert alert = watch.awaitAlert("head-of-line");
        QCOMPARE(factOf(alert, "policy").text, QTest::currentDataTag());
        QCOMPARE(factOf(alert, "held").json.toInt(), 2);
        QVERIFY(!watch.warnings().contains("taken from empty"));
    }

    void findsTheLostOneAmongRealFedifyInstances()
    {
        Database db;
        const auto instances = Background::client("fedify", {db.url(), "loseOne"});
        Watch watch(db.url(), {}, std::nullopt);
        watch.during(30s);
        const Alert alert = watch.awaitAlert("consumer-lost");
        QS_CONTAINS(alert.finding.summary, "instance-2 at 127.0.0.1");
        QS_CONTAINS(alert.finding.summary, "2 of 3");

        QCOMPARE(watch.warnings().count("consumer-lost"), 1);
    }

    void readsPgBossOwnRegistry()
    {
        Database db;
        const auto load = Background::client("pg-boss", {"12.40", db.url(), "healthy"});
        db.waitUntil("EXISTS (SELECT FROM pgboss.instance WHERE workers @> '[{\"queue\": \"emails\"}]' AND "
                     "heartbeat_on > started_on + interval '1 s')");
        db.run("CREATE TEMP TABLE dead AS SELECT * FROM pgboss.instance WHERE workers @> '[{\"queue\": \"emails\"}]' "
               "LIMIT 1;"
               "UPDATE dead SET id = gen_random_uuid(), name = 'mailer', host = 'web-7', heartbeat_on = now() - "
               "interval '10 min';"
               "INSERT INTO pgboss.instance SELECT * FROM dead");
        QS_CONTAINS(Watch(db.url()).awaitAlert("consumer-lost").finding.summary, "mailer on web-7");
    }

    void harmlessSavepointsAreLeftAloneAndAShortPassIsCaught_data() { addServerVersionRows(); }
    void harmlessSavepointsAreLeftAloneAndAShortPassIsCaught()
    {
        QFETCH(int, major);
        const auto server = startServer({}, major);
        Database db(*server);
        db.runFile("river_layout");
        const QString write = "SAVEPOINT s; INSERT INTO river_job (state) VALUES ('completed');";
        db.repeat("fifty", "BEGIN;" + (write + "RELEASE s;").repeated(50) + "COMMIT", 50ms);
        db.repeat("rolled back", "BEGIN;" + (write + "ROLLBACK TO s; RELEASE s;").repeated(1000) + "COMMIT", 1s);
        Watch watch(db.url(), {}, std::nullopt);
        watch.during(5s);
        QCOMPARE(watch.warnings(), "");

        db.dismiss("fifty");
        db.dismiss("rolled back");
        db.repeat("writer", "INSERT INTO river_job (state) VALUES ('completed')", 50ms);
        startSavepointPasses(db, major >= 16 ? 0s : 500ms);
        QS_CONTAINS(watch.awaitAlert("subxact-overflow").finding.summary,
                    major >= 16 ? "river-scheduler" : "needs PostgreSQL 16");
    }

    void saysWhyVacuumIsBehind_data()
    {
        QTest::addColumn<QString>("setting");
        QTest::addColumn<QString>("vacuum");
        QTest::addColumn<QString>("why");
        QTest::newRow("off") << "autovacuum=off"
                             << ""
                             << "off for the server";
        QTest::newRow("threshold") << "autovacuum_vacuum_threshold=5000000"
                                   << ""
                                   << "too high for a queue";
        QTest::newRow("slow") << "vacuum_cost_delay=100"
                              << "VACUUM fedify_message_v2"
                              << "too slow";
        QTest::newRow("busy") << "autovacuum_max_workers=1"
                              << ""
                              << "workers are busy";
    }

    void saysWhyVacuumIsBehind()
    {
        QFETCH(QString, setting);
        QFETCH(QString, vacuum);
        QFETCH(QString, why);
        const bool busy = why.contains("busy");
        const auto server =
            startServer({setting, "vacuum_cost_limit=1", busy ? "autovacuum_naptime=1s" : "autovacuum_naptime=4min"});
        Database db(*server);
        db.runFile("fedify_layout");
        if (busy) {
            db.runAndFlush("CREATE TABLE big WITH (autovacuum_vacuum_cost_delay = 100) AS SELECT generate_series(1, "
                           "200000) n; DELETE FROM big");
            db.waitUntil("EXISTS (SELECT FROM pg_stat_activity WHERE backend_type = 'autovacuum worker' AND query "
                         "LIKE '%VACUUM%public.big%' AND xact_start < now() - interval '1 s')");
        }
        db.runAndFlush(churn);
        if (!vacuum.isEmpty())
            db.repeat("vacuum", vacuum, 1h);
        QS_CONTAINS(Watch(db.url()).awaitAlert("vacuum-behind").finding.summary, why);
    }
};

QS_SUITE(BlameTest)
#include "tst_Blame.moc"
