#include "tests/support/suite.h"

/// Counts and ages against hand-written queries, for each queue system.
class SystemsTest : public QObject
{
    Q_OBJECT

    static void compareCounts(const QueueStats& queue, const QList<qint64>& expected)
    {
        QVERIFY(queue.ready.isExact() && queue.scheduled.isExact());
        QCOMPARE(QList<qint64>({queue.ready.value(), queue.scheduled.value(), queue.running.ifKnown().value_or(-1),
                                queue.failed.ifKnown().value_or(-1)}),
                 expected);
    }

    /// The age must lie between the query's answers just before and just after a poll.
    static void compareAge(Database& db, Watch& watch, const QString& queue, const QString& oldestDue)
    {
        const auto age = [&] {
            return db.run(say("SELECT extract(epoch FROM now() - (%1)) AS age", oldestDue))[0].seconds("age").value();
        };
        const Seconds before = age();
        watch.poll();
        const Age seen = watch.queue(queue).oldestReady;
        QVERIFY(seen.isExact());
        // An unchanged table is not read again, and its age is carried on by this machine's clock.
        QVERIFY2(seen.value() >= before - 500ms && seen.value() <= age() + 500ms, qPrintable(formatReading(seen)));
    }

private slots:
    void pgBoss_data()
    {
        QTest::addColumn<QString>("version");
        QTest::addColumn<int>("major");
        for (const char* version : {"10.4", "11.1", "12.29", "12.40"})
            QTest::newRow(version) << version << newestMajor();
        for (const int major : installedServers().keys())
            QTest::addRow("12.30 on %d", major) << "12.30" << major;
    }

    void pgBoss()
    {
        QFETCH(QString, version);
        QFETCH(int, major);
        Database db(major);
        runClient("pg-boss", {version, db.url(), "fill"});
        db.run("ALTER SCHEMA pgboss RENAME TO \"Jobs 1\"");
        db.run("UPDATE \"Jobs 1\".job SET created_on = created_on - interval '2 h', start_after = start_after - "
               "interval '1 h'"
               " WHERE state = 'created' AND priority = 0");
        Watch watch(db.url());

        QCOMPARE(watch.queueNames(), QStringList({"dead", "emails", "empty", "own"}));
        QCOMPARE(watch.queue("emails").id, (QueueId{"pg-boss", "\"Jobs 1\".job", "emails"}));
        const auto count = [&](const char* where) {
            return db.number(say("SELECT count(*) n FROM \"Jobs 1\".job WHERE name = 'emails' AND %1", where));
        };
        compareCounts(watch.queue("emails"), {20, 4, 3, 2});
        compareCounts(watch.queue("emails"),
                      {count("state IN ('created', 'retry') AND start_after <= now()"), count("start_after > now()"),
                       count("state = 'active'"), count("state = 'failed'")});
        compareCounts(watch.queue("own"), {7, 0, 0, 0});
        compareCounts(watch.queue("empty"), {0, 0, 0, 0});
        compareCounts(watch.queue("dead"), {2, 0, 0, 0});
        QVERIFY(watch.queue("dead").deadLetter && !watch.queue("emails").deadLetter);
        QCOMPARE(watch.queue("empty").oldestReady.value(), 0s);
        compareAge(db, watch, "emails",
                   "SELECT min(start_after) FROM \"Jobs 1\".job WHERE name = 'emails' AND state = 'created'");
        QVERIFY2(!watch.blindSpots().contains("Jobs 1"), qPrintable(watch.blindSpots()));
    }

    void blockedPgBossJobsAreNotBacklog()
    {
        Database db;
        runClient("pg-boss", {"12.30", db.url(), "fill"});
        db.run("UPDATE pgboss.job SET blocked = true WHERE name = 'own'");
        compareCounts(Watch(db.url()).queue("own"), {0, 0, 0, 0});
    }

    void fedifyUnderAnyName()
    {
        Database db;
        runClient("fedify", {db.url(), "fill", "Outgoing messages"});
        db.run("UPDATE \"Outgoing messages\" SET created = created - interval '50 min'");
        Watch watch(db.url());
        const QueueStats queue = watch.queue("Outgoing messages");
        QCOMPARE(queue.id.system, "fedify");
        compareCounts(queue, {12, 3, -1, -1});
        QCOMPARE(queue.running.quality(), Quality::NotApplicable);
        compareAge(db, watch, "Outgoing messages", "SELECT min(created + delay) FROM \"Outgoing messages\"");
    }

    void boringnodeCountsOverdueDelayedJobs()
    {
        Database db;
        runClient("boringnode", {db.url()});
        Watch watch(db.url());
        QCOMPARE(watch.queue("media").id.system, "boringnode");
        compareCounts(watch.queue("media"), {7, 3, 2, 1});
        compareAge(db, watch, "media",
                   "SELECT to_timestamp(min(score % 1e13) / 1000) FROM queue_jobs WHERE status = 'pending'");
        db.run("UPDATE queue_jobs SET execute_at = execute_at - 600000 WHERE status = 'delayed'");
        compareAge(db, watch, "media", "SELECT to_timestamp(min(execute_at) / 1000.0) FROM queue_jobs");
    }

    void riverWithPausedQueues()
    {
        Database db;
        db.runFile("river_layout");
        db.run("INSERT INTO river_queue VALUES ('nightly', now());"
               "INSERT INTO river_job (queue, state, created_at, scheduled_at) "
               "SELECT 'billing', state, now() - interval '1 h', now() + shift FROM "
               "unnest(enum_range(NULL::river_job_state)) state,"
               " unnest('{-10 min, 1 day}'::interval[]) shift");
        Watch watch(db.url());
        QCOMPARE(watch.queueNames(), QStringList({"billing", "nightly", "orders"}));
        compareCounts(watch.queue("billing"), {3, 3, 2, 2});
        QVERIFY(watch.queue("nightly").paused && !watch.queue("orders").paused);
        compareAge(db, watch, "billing", "SELECT min(scheduled_at) FROM river_job");
    }

    void inboxListsItsDeepestInboxes()
    {
        Database db;
        db.runFile("inbox_layout");
        db.run("INSERT INTO inbox_entries (inbox_id, status, notify) SELECT inbox, status, notify FROM (VALUES "
               "('a', 'pending', true, 3), ('b', 'pending', true, 9), ('a', 'pending', false, 50),"
               "('a', 'delivered', true, 2), ('a', 'acked', true, 70)) v (inbox, status, notify, n), "
               "generate_series(1, n)");
        Watch watch(db.url());
        const QueueStats queue = watch.queue("inbox_entries");
        compareCounts(queue, {12, 0, 2, -1});
        QCOMPARE(queue.deepestGroups.size(), 2U);
        QCOMPARE(queue.deepestGroups[0].name, "b");
        QCOMPARE(queue.deepestGroups[0].ready.value(), 9);
        compareAge(db, watch, "inbox_entries", "SELECT min(created_at) FROM inbox_entries");

        db.run("ALTER TABLE inbox_entries DROP created_at");
        watch.poll();
        compareCounts(watch.queue("inbox_entries"), {12, 0, 2, -1});
        QVERIFY(!watch.queue("inbox_entries").oldestReady.isKnown());
    }

    void usersOwnTable()
    {
        Database db;
        const QString odd = "<b>\"o'; --\\ %1 {table} 队列 🚀";
        db.run("CREATE TABLE outbox (topic text, sent_at timestamptz, locked_by text, broken bool, created_at "
               "timestamptz)");
        db.run(
            "INSERT INTO outbox VALUES ($1, NULL, NULL, NULL, now() - interval '9 min'), ($1, NULL, NULL, NULL, NULL),"
            "($1, NULL, NULL, false, 'infinity'), ($1, NULL, 'w', NULL, now() - interval '1 h'),"
            "($1, NULL, NULL, true, now() - interval '1 h'), ($1, now(), NULL, NULL, now()), (NULL, NULL, NULL, NULL, "
            "now())",
            {odd});
        Watch watch(db.url(), R"([[system]]
            name = "mine"
            table = "public.outbox"
            queue = "topic"
            ready = "outbox.sent_at IS NULL -- not yet sent"
            running = "locked_by IS NOT NULL"
            failed = "broken"
            due_at = "created_at")");
        QCOMPARE(watch.queue(odd).id.system, "mine");
        compareCounts(watch.queue(odd), {2, 1, 1, 1});
        compareCounts(watch.queue("outbox"), {1, 0, 0, 0});
        compareAge(db, watch, odd, "SELECT max(created_at) FROM outbox WHERE created_at < now() - interval '1 min'");
    }

    void wrongDescriptionIsNamedAndCostsOnlyItsTable()
    {
        Database db;
        db.runFile("fedify_layout");
        db.run("CREATE TABLE outbox (id int)");
        Watch watch(db.url(), "[[system]]\nname='a'\ntable='outbox'\nready='sent IS NULL'\n"
                              "[[system]]\nname='b'\ntable='gone'\nready='true'\n"
                              "[[system]]\nname='c'\ntable='not a name'\nready='true'");
        QS_CONTAINS(watch.queue("outbox").ready.reason(), "column \"sent\" does not exist");
        QS_CONTAINS(watch.blindSpots(), "no table gone");
        QS_CONTAINS(watch.blindSpots(), "not a name is not a table's name");
        QVERIFY(watch.queue("fedify_message_v2").ready.isExact());
        QCOMPARE(watch.verdict().health, Health::Unknown);
    }

    void noticesQueuesAppearAndVanish()
    {
        Database db;
        Watch watch(db.url());
        QS_CONTAINS(watch.verdict().headline, "no queue found");
        db.runFile("pg_boss_layout");
        QVERIFY(watch.until([&] { return watch.queueNames().contains("thumbnails"); }));
        db.run("DELETE FROM pgboss.queue WHERE name = 'thumbnails'; INSERT INTO pgboss.queue VALUES ('new')");
        QVERIFY(watch.until([&] { return watch.queueNames() == QStringList({"bounces", "emails", "new"}); }));
        db.run("DROP SCHEMA pgboss CASCADE");
        QVERIFY(watch.until([&] { return watch.queueNames().isEmpty(); }));
    }
};

QS_SUITE(SystemsTest)
#include "tst_Systems.moc"
