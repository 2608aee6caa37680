#include "tests/support/suite.h"

/// The server's own figures, and the manners of watching, on each PostgreSQL version.
class SignalsTest : public QObject
{
    Q_OBJECT

private slots:
    void subtransactions_data() { addServerVersionRows(); }
    void subtransactions()
    {
        QFETCH(int, major);
        Database db(major);
        db.runFile("river_layout");
        db.hold("few",
                "BEGIN;" + QString("SAVEPOINT s; INSERT INTO river_job DEFAULT VALUES; RELEASE s;").repeated(40));
        Watch watch(db.url());
        if (major >= 16)
            QCOMPARE(watch.sample().health().subtransactions.deepest.value(), 40);
        else
            QS_CONTAINS(watch.blindSpots(), "subtransaction counts: needs PostgreSQL 16");
        startSavepointPasses(db, 0s);
        QVERIFY(watch.until(
            [&] { return watch.sample().health().subtransactions.slruAccesses.ifKnown().value_or(0) > 200; }));
    }

    void anOlderServerGivesABoundForItsSubtransactions()
    {
        const auto server = startServer({}, installedServers().firstKey());
        Database db(*server);
        db.runFile("river_layout");
        const auto savepoints = [](int count) {
            return "BEGIN;" + QString("SAVEPOINT s; INSERT INTO river_job DEFAULT VALUES; RELEASE s;").repeated(count);
        };
        // The snapshot ends at the newest id that has committed.
        const auto bound = [&] {
            db.run("SELECT txid_current()");
            return db.run(sqlFile("postgres/subtransactions_open")).at(0).integer("deepest");
        };
        db.run(savepoints(200) + "COMMIT");
        QCOMPARE(bound(), 0);
        db.hold("deep", savepoints(300));
        QCOMPARE(bound(), 300);
        db.hold("shallow", savepoints(10));
        QCOMPARE(bound(), 155);

        db.repeat("reader", "SELECT count(*) FROM river_job", 10ms);
        Watch watch(db.url());
        QVERIFY(watch.until([&] { return watch.sample().health().subtransactions.deepest.ifKnown() > 64; }));
        QCOMPARE(watch.sample().health().subtransactions.deepest.quality(), Quality::AtLeast);
    }

    void sumsDeadTuplesAndThresholdsOverPartitions_data() { addServerVersionRows(); }
    void sumsDeadTuplesAndThresholdsOverPartitions()
    {
        QFETCH(int, major);
        Database db(major);
        db.runFile("pg_boss_layout");
        db.runAndFlush(
            "TRUNCATE pgboss.job; ALTER TABLE pgboss.job_common SET (autovacuum_enabled = off);"
            "CREATE TABLE pgboss.own PARTITION OF pgboss.job FOR VALUES IN ('own') WITH (autovacuum_enabled = 0,"
            " autovacuum_vacuum_threshold = 7, autovacuum_vacuum_scale_factor = 0.5);"
            "INSERT INTO pgboss.job (name) SELECT unnest('{own, emails}'::text[]) FROM generate_series(1, 1000)");
        db.run("VACUUM pgboss.job");
        db.runAndFlush("UPDATE pgboss.job SET priority = 1");
        Watch watch(db.url());
        const auto table = [&] { return watch.sample().tables.at(0); };
        QVERIFY(watch.until([&] { return table().deadTuples.value() == 2000; }));
        QCOMPARE(table().vacuumThreshold.value(), (50 + 200) + (7 + 500));
        QVERIFY(table().partitions.at(0).sinceVacuum.has_value());
        if (major >= 18) {
            db.run("ALTER TABLE pgboss.own SET (autovacuum_vacuum_max_threshold = 100)");
            QCOMPARE(watch.poll().tables[0].vacuumThreshold.value(), 250 + 100);
        }

        db.hold("report", "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
        for (int i = 0; i < 5; ++i)
            db.run("SELECT txid_current()");
        QVERIFY(watch.poll().health().horizon->xidAge() >= 5);

        db.enter("slow vacuum", [](PgConnection& connection, const std::stop_token&) {
            connection.execute({"SET vacuum_cost_delay = 100; SET vacuum_cost_limit = 1"});
            connection.execute({"VACUUM pgboss.own"});
        });
        QVERIFY(watch.until(
            [&] { return table().partitions.at(1).vacuum.value_or(VacuumProgress()).fractionScanned > 0; }));
    }

    void ratesFollowTheLoad()
    {
        Database db;
        createDemoLayouts(db);
        Watch watch(db.url());
        db.run("INSERT INTO pgboss.job (name) SELECT 'emails' FROM generate_series(1, 300);"
               "UPDATE pgboss.job SET state = 'active', started_on = now() WHERE start_after > now()");
        db.runAndFlush("INSERT INTO fedify_message_v2 (message) SELECT '1' FROM generate_series(1, 100)");
        watch.poll();
        QCOMPARE(watch.queue("emails").jobsIn.value(), 31.2);
        QCOMPARE(watch.queue("emails").jobsOut.value(), 1.2);
        QCOMPARE(watch.queue("thumbnails").jobsIn.value(), 0.0);
        QVERIFY(watch.until([&] { return watch.queue("fedify_message_v2").jobsIn.ifKnown().value_or(0) > 0; }));
        QCOMPARE(watch.queue("fedify_message_v2").jobsOut.value(), 0.0);
    }

    void holdsNothingBetweenPollsAndCannotWrite()
    {
        Database db;
        db.run("CREATE TABLE outbox AS SELECT 1 AS id; CREATE SEQUENCE touched");
        Watch watch(db.url(), "[[system]]\nname='o'\ntable='outbox'\nready=\"nextval('touched') > 0\"");
        QS_CONTAINS(watch.queue("outbox").ready.reason(), "read-only transaction");
        const QString ours =
            "FROM pg_stat_activity a WHERE application_name = 'queuescope' AND datname = current_database()";
        QCOMPARE(db.number("SELECT count(*) n " + ours), 1);
        QCOMPARE(
            db.number(
                "SELECT count(*) n " + ours +
                " AND state = 'idle' AND backend_xmin IS NULL AND NOT EXISTS (SELECT FROM pg_locks WHERE pid = a.pid)"),
            1);

        PgConnection connection(db.spec(), "queuescope");
        const Statement timeouts{"SELECT current_setting('statement_timeout') || current_setting('lock_timeout') AS t"};
        QCOMPARE(connection.read(timeouts)[0].text("t"), "1500ms100ms");
        QCOMPARE(connection.execute(timeouts)[0].text("t"), "00");
        const auto replies = connection.run(
            {{{{"SELECT pg_sleep(30)"}, {"SELECT 1"}}}, {{{"COMMIT; DROP TABLE outbox"}}}, {{{"SELECT 3 n"}}}});
        QVERIFY(replies[0].answers[0].error && replies[0].answers[1].error && replies[1].answers[0].error);
        QCOMPARE(replies[2].rows()[0].integer("n"), 3);
    }

    void aLockedTableHidesOnlyItself()
    {
        Database db;
        createDemoLayouts(db);
        Watch watch(db.url());
        db.hold("migration", "BEGIN; LOCK pgboss.job");
        watch.poll();
        QCOMPARE(watch.queue("emails").ready.reason(), "the table is locked");
        QVERIFY(watch.queue("orders").ready.isExact());
        QVERIFY(watch.sample().table("pgboss.job")->deadTuples.isKnown());
        db.dismiss("migration");
        QVERIFY(watch.until([&] { return watch.queue("emails").ready.isExact(); }));
    }

    void printsTheGrantsThatAreEnough_data() { addServerVersionRows(); }
    void printsTheGrantsThatAreEnough()
    {
        QFETCH(int, major);
        Database db(major);
        createDemoLayouts(db);
        db.run("CREATE ROLE \"Weak\" LOGIN; GRANT SELECT ON fedify_message_v2 TO \"Weak\"");
        Watch watch(db.urlFor("Weak"));
        QVERIFY(watch.queue("fedify_message_v2").ready.isExact());
        QVERIFY(watch.sample().table("pgboss.job")->deadTuples.isKnown());
        QS_CONTAINS(watch.blindSpots(), "GRANT pg_monitor TO \"Weak\";");
        QCOMPARE(watch.verdict().health, Health::Unknown);

        for (const BlindSpot& spot : watch.sample().blindSpots)
            db.run(spot.grant);
        QVERIFY2(watch.until([&] { return watch.sample().blindSpots.size() == (major >= 16 ? 0U : 1U); }),
                 qPrintable(watch.blindSpots()));
        QCOMPARE(watch.queue("emails").scheduled.value(), 12);
        QCOMPARE(watch.verdict().health, Health::Healthy);
    }
};

QS_SUITE(SignalsTest)
#include "tst_Signals.moc"
