#include "tests/support/suite.h"

/// What the server's state can do to a watch: nothing false may be shown, and it must recover by itself.
class FaultsTest : public QObject
{
    Q_OBJECT

    static void fill(Database& db)
    {
        db.runFile("pg_boss_layout");
        addBossJobs(db, "emails", 25, 3s);
    }

    /// Polls until the queue's 25 jobs are counted, or are not. No other count may show meanwhile.
    static bool comesToSee(Watch& watch, bool sees)
    {
        return watch.until([&] {
            bool seen = false;
            for (const QueueStats& queue : watch.sample().queues) {
                if (queue.id.name == u"emails" && queue.ready.isKnown() && queue.ready.value() != 25)
                    throw Error("a false count: " + formatReading(queue.ready));
                seen = seen || (queue.id.name == u"emails" && queue.ready.isKnown());
            }
            return seen == sees && (sees || watch.verdict().health != Health::Healthy);
        });
    }

private slots:
    void aCrashOrATerminatedBackend()
    {
        const auto server = startServer();
        Database db(*server);
        fill(db);
        Watch watch(db.url());
        const QString ours = "FROM pg_stat_activity WHERE application_name = 'queuescope'";
        db.run("SELECT pg_terminate_backend(pid) " + ours);
        QVERIFY(comesToSee(watch, false) && comesToSee(watch, true));

        // The server takes a killed backend for a crash, and recovers from its log.
        const int epoch = watch.sample().epoch;
        runProgram("sh", {"-c", say("kill -9 %1", db.number("SELECT pid n " + ours))});
        QVERIFY(comesToSee(watch, false) && comesToSee(watch, true));
        QVERIFY(watch.sample().epoch > epoch);
    }

    void aFailoverToAStandby()
    {
        const auto primary = startServer();
        Database db(*primary);
        fill(db);
        const auto standby = startStandby(*primary);
        const QString name = db.url().section('/', -1);
        Watch watch(
            say("host=127.0.0.1,127.0.0.1 port=%1,%2 user=postgres dbname=%3", primary->port(), standby->port(), name));
        QVERIFY(!watch.sample().server->isStandby);

        primary->stop();
        QVERIFY(comesToSee(watch, false) && comesToSee(watch, true));
        QVERIFY(watch.sample().server->isStandby && !watch.sample().tables.at(0).deadTuples.isKnown());
        PgConnection(ConnectionSpec::parse(standby->url(name)), "test").execute({"SELECT pg_promote()"});
        QVERIFY(watch.until([&] { return watch.sample().tables.at(0).deadTuples.isKnown(); }));
    }

    void connectionSlotsRunOut()
    {
        const auto server = startServer({"max_connections=8", "superuser_reserved_connections=0"});
        Database db(*server);
        fill(db);
        Watch early(db.url());
        db.waitUntil("(SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend') = 2");
        for (int i = 0; i < 6; ++i)
            db.hold("crowd", "SELECT 1");
        Watch late(db.url());
        QS_CONTAINS(late.verdict().headline, "too many clients");
        early.awaitAlert("connections-exhausted");
        db.dismiss("crowd");
        QVERIFY(comesToSee(late, true));
    }

    void aLockNamesItsHolderWhileTheServersFiguresGoOn()
    {
        Database db;
        fill(db);
        Watch watch(db.url());
        const int pid = db.hold("migration", "SET lock_timeout = '2s'; BEGIN; LOCK pgboss.job");
        QCOMPARE(factOf(watch.awaitAlert("lock-blocked"), "pid").json.toInt(), pid);
        const Instant locked = clockNow();
        QVERIFY(comesToSee(watch, false));
        QVERIFY(watch.until([&] { return watch.sample().tables.at(0).deadTuples.readAt() > locked + 3s; }));
        QCOMPARE(db.number("SELECT count(*) n FROM pg_locks WHERE NOT granted"), 0);
        db.dismiss("migration");
        QVERIFY(comesToSee(watch, true));
    }

    void theTableChanges_data()
    {
        QTest::addColumn<QString>("harm");
        QTest::addColumn<QString>("repair");
        QTest::addColumn<QString>("reason");
        QTest::newRow("dropped")
            << "CREATE TABLE kept AS SELECT * FROM pgboss.job; ALTER TABLE kept RENAME name TO n; DROP TABLE pgboss.job"
            << "ALTER TABLE kept SET SCHEMA pgboss; ALTER TABLE pgboss.kept RENAME n TO name"
            << "no queue found";
        QTest::newRow("migrated") << "ALTER TABLE pgboss.job RENAME start_after TO later"
                                  << "ALTER TABLE pgboss.job RENAME later TO start_after"
                                  << "no queue found";
        QTest::newRow("revoked") << "REVOKE SELECT ON pgboss.job FROM PUBLIC"
                                 << "GRANT SELECT ON pgboss.job TO PUBLIC"
                                 << "permission denied";
        QTest::newRow("row security")
            << "ALTER TABLE pgboss.job ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON pgboss.job USING (priority > 0)"
            << "ALTER TABLE pgboss.job DISABLE ROW LEVEL SECURITY"
            << "row-level security";
    }

    void theTableChanges()
    {
        QFETCH(QString, harm);
        QFETCH(QString, repair);
        QFETCH(QString, reason);
        Database db;
        fill(db);
        const QString role = "reader_" + db.url().section('/', -1);
        db.run(say("CREATE ROLE %1 LOGIN IN ROLE pg_monitor; GRANT USAGE ON SCHEMA pgboss TO PUBLIC; GRANT SELECT ON "
                   "ALL TABLES IN "
                   "SCHEMA pgboss TO PUBLIC; ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO PUBLIC",
                   role));
        Watch watch(db.urlFor(role));
        QVERIFY(comesToSee(watch, true));
        db.run(harm);
        QVERIFY(comesToSee(watch, false));
        QVERIFY2(watch.until([&] { return whyBlind(watch.sample()).contains(reason); }),
                 qUtf8Printable(whyBlind(watch.sample())));
        db.run(repair);
        QVERIFY(comesToSee(watch, true));
    }

    void theTableIsRenamedInTheMiddleOfPolls()
    {
        Database db;
        fill(db);
        db.repeat("migration",
                  "ALTER TABLE pgboss.job RENAME TO job2; COMMIT; SELECT pg_sleep(0.003); ALTER TABLE pgboss.job2 "
                  "RENAME TO job",
                  3ms);
        Watch watch(db.url());
        for (int i = 0; i < 100; ++i) {
            QCOMPARE(watch.poll().connectionError, "");
            for (const QueueStats& queue : watch.sample().queues)
                QVERIFY(queue.id.name != u"emails" || queue.ready.ifKnown().value_or(25) == 25);
        }
        db.dismiss("migration");
        QVERIFY(comesToSee(watch, true));
    }

    void aManagedServerDeniesOneThing_data()
    {
        QTest::addColumn<QString>("denied");
        QTest::addColumn<QString>("lost");
        for (const auto& [denied, lost] :
             {std::pair{"pg_stat_slru", "pg_subtrans traffic"},
              {"pg_replication_slots", "some holders of the xmin horizon,the WAL that slots keep"},
              {"FUNCTION pg_notification_queue_usage", "the NOTIFY queue"},
              {"FUNCTION mxid_age", "multixact age"},
              {"FUNCTION pg_current_wal_lsn", "the WAL that slots keep"},
              {"pg_prepared_xacts", "some holders of the xmin horizon"},
              {"pg_stat_progress_vacuum", "vacuum progress"},
              {"pg_db_role_setting", "plan_cache_mode"},
              {"FUNCTION pg_control_system", ""},
              {"FUNCTION pg_blocking_pids", "who blocks whom"},
              {"FUNCTION pg_stat_get_backend_subxact", "subtransaction counts"},
              {"FUNCTION pg_stat_get_xact_tuples_returned", ""},
              {"DATABASE postgres", ""}})
            QTest::newRow(denied) << denied << lost;
    }

    void aManagedServerDeniesOneThing()
    {
        QS_NEEDS_POSTGRES(16);
        QFETCH(QString, denied);
        QFETCH(QString, lost);
        Database db;
        fill(db);
        const QString role = "managed_" + db.url().section('/', -1);
        db.run(say("CREATE ROLE %1 LOGIN IN ROLE pg_monitor, pg_read_all_settings; GRANT USAGE ON SCHEMA pgboss TO %1; "
                   "GRANT SELECT ON ALL TABLES IN SCHEMA pgboss TO %1; REVOKE ALL ON %2 FROM PUBLIC",
                   role, denied));
        const Watch watch(db.urlFor(role));
        QCOMPARE(watch.queue("emails").ready.ifKnown().value_or(0), 25);
        QVERIFY(watch.sample().health().sessions.isKnown() && watch.sample().tables.at(0).deadTuples.isKnown());
        QStringList unseen;
        for (const BlindSpot& spot : watch.sample().blindSpots)
            unseen << spot.what;
        QCOMPARE(unseen.join(','), lost);
    }

    void statisticsAreReset_data() { addServerVersionRows(); }
    void statisticsAreReset()
    {
        QFETCH(int, major);
        Database db(major);
        db.runFile("fedify_layout");
        db.runAndFlush("INSERT INTO fedify_message_v2 (message) SELECT '1' FROM generate_series(1, 50000); DELETE FROM "
                       "fedify_message_v2");
        db.waitUntil("(SELECT n_tup_del FROM pg_stat_user_tables) >= 50000");
        Watch watch(db.url());
        for (const char* reset : {"pg_stat_reset_single_table_counters('fedify_message_v2'::regclass)",
                                  "pg_stat_reset()", "pg_stat_reset_slru(NULL)"}) {
            watch.during(700ms);
            db.run(say("SELECT %1", reset));
        }
        watch.during(1500ms);
        for (const Metric metric : {Metric::JobsIn, Metric::JobsOut, Metric::SubtransTraffic}) {
            const Series& series = watch.history().series(metric, watch.queue("fedify_message_v2").id);
            QVERIFY(!series.isEmpty());
            for (const Point& point : series.over({clockNow() - 1h, clockNow()}, 1'000'000))
                QVERIFY(point.isGap() || (point.low >= 0 && point.high < 100));
        }
    }

    void timestampsAreNullOrInfinite_data() { addServerVersionRows(); }
    void timestampsAreNullOrInfinite()
    {
        QFETCH(int, major);
        Database db(major);
        db.run("CREATE TABLE outbox AS SELECT at, taken FROM unnest(ARRAY[NULL, 'infinity', '-infinity', now() - "
               "interval '90 s']) at, "
               "unnest('{t,f}'::bool[]) taken");
        const Watch watch(
            db.url(),
            "[[system]]\nname='o'\ntable='outbox'\nready='true'\nrunning='taken'\ndue_at='at'\ncreated_at='at'\n"
            "started_at='at'\nfinished_at='at'\nstuck_at='at'\nexpires_at='at'\nfetch_order='at'");
        const QueueStats queue = watch.queue("outbox");
        QCOMPARE(formatReading(queue.ready) + formatReading(queue.scheduled) + formatReading(queue.running), "314");
        QVERIFY(queue.oldestReady.value() >= 90s && queue.oldestReady.value() < 1h);
    }

    void theDatabaseIsUnusual_data()
    {
        QTest::addColumn<QString>("encoding");
        for (const char* encoding : {"LATIN1", "WIN1252", "SQL_ASCII", "EUC_JP"})
            QTest::newRow(encoding) << encoding;
    }

    void theDatabaseIsUnusual()
    {
        QFETCH(QString, encoding);
        Database other;
        const QString name = encoding.toLower();
        other.run(say("CREATE DATABASE %1 ENCODING '%1' TEMPLATE template0", name));
        other.hold("elsewhere", "SELECT '😀 ā Á'");
        const QString url = other.url().section('/', 0, -2) + '/' + name;
        Stage db(ConnectionSpec::parse(url));
        db.runFile("pg_boss_layout");
        addBossJobs(db, "emails", 25, 100s);
        db.run("INSERT INTO pgboss.queue VALUES ('café')");
        if (encoding == u"SQL_ASCII")
            db.run("INSERT INTO pgboss.queue VALUES (E'bad\\xe9')");
        // A function that would win over the server's own, if the path were obeyed.
        db.run("CREATE SCHEMA odd; CREATE FUNCTION odd.now() RETURNS timestamptz LANGUAGE sql AS 'SELECT "
               "''2001-01-01''::timestamptz'");
        for (const char* setting :
             {"DateStyle = 'German, DMY'", "TimeZone = 'Pacific/Chatham'", "search_path = odd, pg_catalog",
              "IntervalStyle = sql_standard", "standard_conforming_strings = off", "extra_float_digits = -15",
              "default_transaction_isolation = serializable"})
            db.run(say("ALTER DATABASE %1 SET %2", name, setting));

        const Watch watch(url);
        QCOMPARE(watch.queue("emails").ready.ifKnown().value_or(0), 25);
        QVERIFY(watch.queue("emails").oldestReady.value() >= 100s && watch.queue("emails").oldestReady.value() < 1h);
        QCOMPARE(watch.queue("café").ready.ifKnown().value_or(-1), 0);
        QVERIFY2(watch.sample().health().sessions.isKnown(), qUtf8Printable(watch.blindSpots()));
    }
};

QS_SUITE(FaultsTest)
#include "tst_Faults.moc"
