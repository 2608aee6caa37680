#include "models/alerts/doubts.h"
#include "models/presenters/checkreport.h"
#include "tests/support/layouts.h"
#include "tests/support/manytables.h"
#include "tests/support/scriptedwatch.h"
#include "tests/support/sidecars.h"
#include "tests/support/skipahead.h"
#include "tests/support/suite.h"

#include <QDateTime>

/// What is not seen keeps a source from being called well, and a healthy source is not called blind.
class NotSeenTest : public QObject
{
    Q_OBJECT

    static Finished check(const QString& url, const QString& format = "text")
    {
        return runQueuescope({"check", url, "--for", "0s", "--format", format});
    }

    /// What `check` says if it does not exit with 0.
    static QString complaintsOf(const QString& url)
    {
        const Finished run = check(url);
        return run.code == 0 ? QString() : say("exit %1: %2%3", run.code, run.err, run.out.left(3000));
    }

    /// The manual's block of SQL that begins with these words.
    static QString manualSql(const QString& beginning)
    {
        return beginning + readFile(":/docs/connecting.md").section("```sql\n" + beginning, 1).section("```", 0, 0);
    }

    /// Returns the URL for a new role with the manual's grants.
    static QString grantAsTheManualSays(Database& db, const QString& schema)
    {
        const QString role = "manual_" + db.url().section('/', -1);
        db.run(manualSql("CREATE ROLE").replace("queuescope", role).replace("public", schema));
        if (schema == u"graphile_worker")
            db.run(say("ALTER ROLE %1 BYPASSRLS", role));
        return db.urlFor(role);
    }

    /// Gives each of the queues `NAME1`, `NAME2`… that many jobs, in Laravel's table or in Redis.
    static void addQueues(AnyStore& store, const QString& name, int queues, int jobs, Seconds waited)
    {
        const qint64 due = QDateTime::currentSecsSinceEpoch() - qRound(waited.count());
        if (store.kind() == u"redis") {
            store.query(say("EVAL|for q = 1, %1 do for j = 1, %2 do redis.call('ZADD', 'app[1]:jobs::%3' .. q "
                            ".. '::pending', '%4', j) end end|0",
                            queues, jobs, name, due * 1000));
            return;
        }
        if (store.kind() == u"sqlite" && !QFile::exists(store.url().mid(7)))
            writeFile(store.url().mid(7), {});
        store.query("CREATE TABLE IF NOT EXISTS jobs (id bigint, queue varchar(255), payload text, attempts smallint, "
                    "reserved_at int, available_at int, created_at int)");
        const QString queue = say(store.kind() == u"mysql" ? "concat('%1', seq)" : "'%1' || seq", name);
        for (int job = 0; job < jobs; ++job)
            store.query(
                say("INSERT INTO jobs SELECT seq, %1, '{}', 0, NULL, %2, %2 FROM %3", queue, due, numbersUpTo(queues)));
    }

private slots:
    void theWorstOfTooManyQueuesIsKept_data() { addNamedRows({"postgres", "mysql", "sqlite", "redis"}); }

    void theWorstOfTooManyQueuesIsKept()
    {
        AnyStore store(QTest::currentDataTag());
        addQueues(store, "busy", 2100, 2, 0s);
        addQueues(store, "shallow", 1, 1, 3h);
        Watch watch(store.url(), "[rules.consumer-stalled]\nenabled = false", 0s);
        QS_CONTAINS(watch.awaitAlert("backlog-age").finding.summary, "shallow1 is 3 h");
        QCOMPARE(watch.sample().queues.size(), 2000U);
        QVERIFY(watch.until([&] { return !awaitsFirstReading(watch.sample()); }));
        QCOMPARE(watch.verdict().health, Health::Critical);
        QS_CONTAINS(whyBlind(watch.monitor()), "cannot see 101 queues of ");
    }

    void queuesPastTheLimitAreBlindUnlessTheyAreEmpty()
    {
        Database db;
        db.runFile("pg_boss_layout");
        db.run("INSERT INTO pgboss.queue (name) SELECT 'a' || n FROM generate_series(1, 2098) n");
        QCOMPARE(complaintsOf(db.url()), "");

        db.run("INSERT INTO pgboss.job (name, start_after) SELECT name, now() + interval '1 h' FROM pgboss.queue");
        const Finished run = check(db.url(), "prometheus");
        QCOMPARE(run.code, 3);
        QS_CONTAINS(run.err, "cannot see 101 queues of pgboss.job: only the worst 2,000 are watched");
        QVERIFY(run.out.contains(QRegularExpression(R"(queuescope_source_blind\{.*\} 1\n)")));
    }

    void schedulesPastTheLimitAreBlind()
    {
        Database db;
        db.runFile("pg_boss_layout");
        const char* add = "INSERT INTO pgboss.schedule SELECT 's' || n, '0 0 1 1 *' FROM generate_series(%1, %2) n";
        const auto blindness = [&] {
            Watch watch(db.url());
            watch.until([&] { return watch.sample().tables.at(0).recurringJobs.isKnown(); });
            return whyBlind(watch.monitor());
        };
        db.run(say(add, 1, RecurringJobs::mostRead));
        QCOMPARE(blindness(), "");
        db.run(say(add, 0, 0));
        QS_CONTAINS(blindness(), "cannot see some schedules of pgboss.job");
    }

    void aSequenceThatMayNotBeReadIsBlind()
    {
        Database db;
        installWithJobs(db, "river");
        db.run("ALTER SEQUENCE river_job_id_seq AS int");
        const QString url = grantAsTheManualSays(db, "public");
        QCOMPARE(complaintsOf(url), "");

        db.run(say("REVOKE ALL ON river_job_id_seq FROM %1; SELECT setval('river_job_id_seq', 2147483000)",
                   "manual_" + db.url().section('/', -1)));
        const Finished run = check(url, "prometheus");
        QCOMPARE(run.code, 3);
        QVERIFY(run.out.contains(QRegularExpression(R"(queuescope_source_blind\{.*\} 1\n)")));
        Watch watch(url);
        QVERIFY(watch.until([&] { return watch.verdict().health == Health::Unknown; }));
        QS_CONTAINS(whyUnseen(watch.monitor()), "how much is left of the sequence public.river_job_id_seq");

        Watch accepting(url, "[rules.sequence-exhausted]\nenabled = false");
        QVERIFY(accepting.until([&] { return accepting.blindSpots().contains("river_job_id_seq"); }));
        QCOMPARE(whyBlind(accepting.monitor()), "");

        db.run(watch.verdict().blindSpots.at(0).grant);
        QCOMPARE(check(url).code, 2);
    }

    void theManualsGrantsAreEnough_data()
    {
        addNamedRows({"pg-boss", "river", "graphile-worker", "oban", "solid-queue", "good-job", "pgmq", "procrastinate",
                      "que", "delayed-job", "fedify", "inbox", "boringnode", "laravel", "symfony-messenger",
                      "django-tasks"});
    }

    void theManualsGrantsAreEnough()
    {
        const QString system = QTest::currentDataTag();
        const QString script = sourcePath("tests/clients/" + system);
        const QString python = qEnvironmentVariable("QUEUESCOPE_TOOLS") + "/django/bin/python";
        Database db;
        std::unique_ptr<Background> client;
        if (system == u"django-tasks" && !QFile::exists(python))
            QSKIP("needs micromamba to install it");
        if (system == u"django-tasks")
            QCOMPARE(runProgram(python, {script + ".py", db.url()}).code, 0);
        else if (system == u"laravel" || system == u"symfony-messenger")
            QCOMPARE(runProgram("php", {"-d", "date.timezone=UTC", script + ".php", db.url()}).code, 0);
        else if (system == u"pg-boss")
            runClient("pg-boss", {"12.40", db.url(), "fill"});
        else if (system == u"inbox" || system == u"boringnode")
            db.runFile(system + "_layout");
        else
            client = installWithJobs(db, system);

        // Its fixtures have no workers, so only what is seen counts here.
        const auto blindness = [](const QString& url) { return check(url, "json").source().value("error").toString(); };
        const QHash<QString, QString> schemas{
            {"pg-boss", "pgboss"}, {"graphile-worker", "graphile_worker"}, {"pgmq", "pgmq"}};
        const Finished run = check(grantAsTheManualSays(db, schemas.value(system, "public")), "json");
        QCOMPARE(run.source().value("error").toString(), "");
        QVERIFY2(run.code == check(db.url()).code && run.code < 3, qUtf8Printable(run.out));
        QVERIFY(!run.out.contains("GRANT"));

        const QString role = "least_" + db.url().section('/', -1);
        db.run(say("CREATE ROLE %1 LOGIN IN ROLE pg_monitor", role));
        const Finished denied = check(db.urlFor(role), "json");
        QCOMPARE(denied.code, 3);
        for (const QJsonValue spot : denied.source().value("unavailable").toArray()) {
            if (spot["grant"].isString())
                db.run(spot["grant"].toString());
        }
        QCOMPARE(blindness(db.urlFor(role)), "");
    }

    void theManualsGrantsAreEnoughOnMySql()
    {
        AnyStore store("mysql");
        installSolidQueue(store);
        store.runScript(readFile(sourcePath("tests/layouts/oban-mysql.sql")).trimmed());
        store.runScript(manualSql("CREATE USER")
                            .replace("queuescope", "queuescope@'127.0.0.1'")
                            .replace("a password", "hunter2")
                            .replace("app.", "test.")
                            .trimmed());
        const QString url = QString(store.url()).replace("root@", "queuescope:hunter2@");
        QCOMPARE(complaintsOf(url), "");
        store.query("REVOKE PROCESS ON *.* FROM queuescope@'127.0.0.1'");
        QS_CONTAINS(complaintsOf(url), "exit 3: ");
    }

    void aStandbyAndAPoolerAreNotBlind()
    {
        const auto primary = startServer();
        Database db(*primary);
        installWithJobs(db, "que");
        const QString url = grantAsTheManualSays(db, "public");
        QCOMPARE(complaintsOf(Bouncer(*primary).reroute(db.url())), "");
        const auto standby = startStandby(*primary);
        Watch watch(standby->url(url.section('/', -1)).replace("postgres@", "manual_" + url.section('/', -1) + '@'));
        QVERIFY(watch.sample().server->isStandby);
        QVERIFY(watch.until([&] { return !awaitsFirstReading(watch.sample()); }));
        QCOMPARE(whyBlind(watch.monitor()), "");

        db.run("REVOKE pg_monitor FROM manual_" + url.section('/', -1));
        QVERIFY(watch.until([&] { return whyBlind(watch.monitor()).contains("needs pg_monitor"); }));
    }

    void manySchemasAreAllChecked()
    {
        Database db;
        createBossSchemas(db, 100);
        const Finished run = check(db.url(), "json");
        QS_CONTAINS(run.source().value("verdict").toString(), "All is well: 300 queues");
        QCOMPARE(run.code, 0);
    }

    void nobodyIsWokenForAPassingDoubt()
    {
        Fleet fleet(configFrom(), {.polls = false});
        SourceMonitor& monitor =
            fleet.addMonitor({.name = "db", .connection = ConnectionSpec::parse("jobs")}, fleet.config());
        ScriptedWatch script;
        const auto watchFor = [&](Seconds length, Quality depth) {
            for (const Instant end = script.now() + length; script.now() < end;) {
                Sample sample = script.sampleOf({.ready = 3, .age = 1, .in = 5, .out = 5});
                sample.queues.front().ready = {3, depth, sample.at};
                monitor.accept(sample);
                script.accept(sample);
            }
        };
        watchFor(100s, Quality::AtLeast);
        QS_CONTAINS(whyBlind(monitor), "cannot see the depth of emails");
        QCOMPARE(whyUnseen(monitor), "");
        watchFor(2s, Quality::Exact);
        watchFor(100s, Quality::AtLeast);
        QCOMPARE(whyUnseen(monitor), "");
        watchFor(60s, Quality::AtLeast);
        QCOMPARE(whyUnseen(monitor), whyBlind(monitor));
    }
};

QS_SUITE(NotSeenTest)
#include "tst_NotSeen.moc"
