#include "tests/support/suite.h"

class LargeTablesTest : public QObject
{
    Q_OBJECT

    /// On a crowded machine the first count of a deep queue can pass the time limit, and then gives bounds.
    static QueueStats awaitExactBacklog(Watch& watch, const QString& name)
    {
        watch.until([&] { return watch.queue(name).ready.isExact() && watch.queue(name).oldestReady.isExact(); }, 5min);
        return watch.queue(name);
    }

private slots:
    void countsADeepQueueThroughItsIndex_data() { addServerVersionRows(); }
    void countsADeepQueueThroughItsIndex()
    {
        QFETCH(int, major);
        Database db(major);
        runClient("pg-boss", {"12.30", db.url(), "fill"});
        // The oldest job has the lowest priority, behind retries that came due only now.
        db.runAndFlush(
            "SET session_replication_role = replica; DELETE FROM pgboss.job;"
            "INSERT INTO pgboss.job (name, state, priority, data) SELECT 'emails',"
            " (CASE WHEN n % 4 = 0 THEN 'created' ELSE 'completed' END)::pgboss.job_state, 1 + n % 3,"
            " to_jsonb(repeat('x', 900)) FROM generate_series(1, 200000) n;"
            "INSERT INTO pgboss.job (name, state, created_on) SELECT 'emails', 'retry', now() - interval '9 h'"
            " FROM generate_series(1, 50);"
            "INSERT INTO pgboss.job (name, created_on, start_after) VALUES ('emails', now() - interval '2 h', now() - "
            "interval '2 h');"
            "INSERT INTO pgboss.job (name) SELECT 'empty' FROM generate_series(1, 300);"
            "ANALYZE pgboss.job");
        QCOMPARE(db.number("SELECT count(*) n FROM pgboss.job WHERE name = 'emails' AND state < 'active'"), 50'051);
        Watch watch(db.url());
        const QueueStats deep = awaitExactBacklog(watch, "emails");
        QVERIFY(deep.ready.isExact() && deep.oldestReady.isExact());
        QCOMPARE(deep.ready.value(), 50'051);
        QVERIFY2(deep.oldestReady.value() >= 2h && deep.oldestReady.value() < 130min,
                 qPrintable(formatReading(deep.oldestReady)));

        const QueueStats shallow = watch.queue("empty");
        QVERIFY(shallow.ready.isExact() && shallow.oldestReady.isExact());
        QCOMPARE(shallow.ready.value(), 300);
        // No index serves these, and on a busy machine the first scan for them can time out.
        QVERIFY(watch.until([&] { return watch.queue("emails").running.isKnown(); }));
        QCOMPARE(watch.queue("emails").running.value(), 0);
    }

    void backlogAgeIsExactBehindRetriesAndFutureJobs()
    {
        Database db;
        db.runFile("pg_boss_layout");
        db.run("INSERT INTO pgboss.job (name, state, data) SELECT 'emails', 'completed', to_jsonb(repeat('x', 1000)) "
               "FROM generate_series(1, 100000)");
        for (int seed = 1; seed <= 4; ++seed) {
            db.run(say("SELECT setseed(0.%1); DELETE FROM pgboss.job WHERE state < 'active';"
                       "INSERT INTO pgboss.job (name, priority, created_on, start_after) SELECT 'emails', n % 5, now() "
                       "- interval '9 h' * random(),"
                       " now() + interval '1 h' * (random() * 2 - 1) FROM generate_series(1, 60000) n;"
                       "INSERT INTO pgboss.job (name, priority, created_on, start_after) SELECT 'emails', %1, at, at"
                       " FROM (SELECT now() - interval '30 min' * %1 AS at) old; ANALYZE pgboss.job",
                       seed));
            const QString oldest = "SELECT extract(epoch FROM now() - min(greatest(created_on, start_after))) n FROM "
                                   "pgboss.job WHERE state < 'active'";
            const auto truth = [&] { return db.run(oldest).at(0).seconds("n"); };
            const auto before = truth();
            Watch watch(db.url());
            const Age age = awaitExactBacklog(watch, "emails").oldestReady;
            QVERIFY2(age.isExact() && before <= age.value() && age.value() <= truth(), qPrintable(formatReading(age)));
        }
    }

    void aFewReadyJobsAreCountedBesideManyScheduledOnes()
    {
        Database db;
        db.runFile("pg_boss_layout");
        db.runAndFlush("INSERT INTO pgboss.job (name, start_after, created_on) SELECT 'emails', now() + interval '1 "
                       "day', now() - interval '1 h' FROM generate_series(1, 200000); ANALYZE");
        QCOMPARE(db.number("SELECT count(*) n FROM pgboss.job WHERE name = 'emails' AND start_after > now()"), 200'012);
        Watch watch(db.url(), {}, std::nullopt);
        QCOMPARE(watch.queue("emails").scheduled.value(), 200'012);
        db.run("INSERT INTO pgboss.job (name) SELECT 'emails' FROM generate_series(1, 3)");
        QVERIFY(watch.until([&] { return watch.queue("emails").ready.ifKnown() == 3; }));
        QVERIFY(watch.queue("emails").ready.isExact() && watch.queue("emails").scheduled.value() == 200'012);
    }

    void offersAnIndexThatMakesWatchingExact()
    {
        Database db;
        db.runFile("pg_boss_layout");
        db.run("INSERT INTO pgboss.job (name, state, data) SELECT 'emails', (CASE WHEN n % 30000 = 0 THEN 'active' "
               "ELSE 'completed' END)::pgboss.job_state,"
               " to_jsonb(repeat('x', 1000)) FROM generate_series(1, 100000) n; ANALYZE pgboss.job");
        Watch watch(db.url());
        const QString action = watch.awaitAlert("watch-index").finding.actions.at(0);
        const Finished fix = runQueuescope({"fix", db.url(), action, "--apply"});
        QVERIFY2(fix.code == 0, qUtf8Printable(fix.out));

        const Watch after(db.url());
        QVERIFY(after.queue("emails").running.isExact() && after.queue("emails").failed.isExact() &&
                !after.openAlert("watch-index"));
        QCOMPARE(after.queue("emails").running.value(), 3);
        QCOMPARE(runQueuescope({"fix", db.url(), action, "--undo", "--apply"}).code, 0);
        QCOMPARE(db.number("SELECT count(*) n FROM pg_class WHERE relname LIKE 'queuescope%'"), 0);
    }

    void roundTripsDoNotGrowWithQueuesOrPartitions()
    {

        for (const int size : {2, 200}) {
            Database db;
            db.runFile("pg_boss_layout");
            for (int i = 1; i < size; ++i)
                db.run(say("CREATE TABLE pgboss.p%1 PARTITION OF pgboss.job FOR VALUES IN ('q%1')", i));
            db.run(say("INSERT INTO pgboss.queue SELECT 'q' || n FROM generate_series(1, %1) n; INSERT INTO pgboss.job "
                       "(name) SELECT name FROM pgboss.queue",
                       size * 5));
            Watch watch(db.url());
            db.runAndFlush("UPDATE pgboss.job SET priority = 1");
            watch.poll(500ms);
            QCOMPARE(watch.queue("q1").ready.ifKnown().value_or(0), 1);
            QVERIFY2(watch.sample().cost.roundTrips <= 4, qPrintable(say("%1", watch.sample().cost.roundTrips)));
        }
    }

    void withoutAnIndexAFewJobsAreUnknownRatherThanZero()
    {
        Database db;
        db.run("CREATE TABLE outbox WITH (fillfactor = 10) AS SELECT n, true AS sent, now() AS at, repeat('x', 1000) "
               "FROM generate_series(1, 66000) n");
        const QString config = "[[system]]\nname='o'\ntable='outbox'\nready='NOT sent'\ndue_at='at'";
        const Watch blind(db.url(), config);
        QS_CONTAINS(blind.queue("outbox").ready.reason(), "no index");
        QCOMPARE(blind.verdict().health, Health::Unknown);

        db.run("UPDATE outbox SET sent = false WHERE n <= 5; CREATE INDEX ON outbox (at) WHERE NOT sent");
        const Count ready = Watch(db.url(), config).queue("outbox").ready;
        QVERIFY(ready.isExact());
        QCOMPARE(ready.value(), 5);
    }

    void findsQueueNamesThroughAnIndex()
    {
        Database db;
        db.runFile("boringnode_layout");
        db.run("INSERT INTO queue_jobs (queue, status, data) SELECT 'big', 'completed', repeat('x', 1000)"
               " FROM generate_series(1, 120000);"
               "INSERT INTO queue_jobs (queue, status, data, score) VALUES ('tiny', 'pending', '', 5e13); ANALYZE");
        const Watch watch(db.url());
        QCOMPARE(watch.queueNames(), QStringList({"big", "tiny", "transcode"}));
        QVERIFY(watch.queue("tiny").ready.isExact() && watch.queue("big").running.isExact());
        QCOMPARE(watch.queue("tiny").ready.value(), 1);
        QCOMPARE(watch.queue("transcode").scheduled.value(), 1);
    }
};

QS_SUITE(LargeTablesTest)
#include "tst_LargeTables.moc"
