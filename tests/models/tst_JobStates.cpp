#include "models/alerts/registry.h"
#include "tests/support/skipahead.h"
#include "tests/support/suite.h"

/// The alerts about single jobs and workers. Each case starts as a healthy look-alike and then becomes the incident.
class JobStatesTest : public QObject
{
    Q_OBJECT

    static void install(Database& db, const QString& system, bool isLarge)
    {
        static const QMap<QString, QString> history{
            {"river", "river_job (id, state, finalized_at, kind) SELECT id, 'completed', now(), filler"},
            {"oban", "oban_jobs (id, state, worker) SELECT id, 'completed', filler"},
            {"good-job", "good_jobs (queue_name, created_at, updated_at, scheduled_at, finished_at, job_class) "
                         "SELECT 'default', now(), now(), now(), now(), filler"},
            {"procrastinate", "procrastinate_jobs (id, queue_name, task_name, status, args) SELECT id, 'default', "
                              "'mail', 'succeeded', to_jsonb(filler)"},
            {"solid-queue",
             "solid_queue_jobs (id, queue_name, class_name, created_at, updated_at, finished_at, arguments) "
             "SELECT id, 'default', 'Mailer', now(), now(), now() - interval '1 min', filler"},
            {"que", "que_jobs (id, job_schema_version, finished_at, job_class) SELECT id, 2, now(), filler"},
            {"pgmq", "pgmq.q_emails (vt, message) SELECT now() + interval '1 day', to_jsonb(filler)"}};
        db.run("SET timezone = 'UTC'");
        if (system == u"river")
            db.runFile("river_layout");
        else
            db.run(readFile(sourcePath(say("tests/layouts/%1.sql", system))));
        if (isLarge)
            db.run(say("INSERT INTO %1 FROM generate_series(1000001, 1055000) id, repeat('x', 1700) filler; ANALYZE",
                       history[system]));
    }

    /// Long enough for every hold and every paced query.
    static void settle(Watch& watch)
    {
        for (int poll = 0; poll < 8; ++poll) {
            watch.clock().advance(2s);
            watch.poll(100ms);
        }
    }

    static QString everythingSaid(const Alert& alert)
    {
        return QStringList{alert.finding.summary, alert.finding.cause, alert.finding.nextStep}.join('\n');
    }

private slots:
    void quietOnTheLookAlikeAndThenFires_data()
    {
        QTest::addColumn<QString>("system");
        QTest::addColumn<bool>("isLarge");
        QTest::addColumn<QString>("healthy");
        QTest::addColumn<QString>("incident");
        QTest::addColumn<QString>("rule");
        QTest::addColumn<QString>("words");
        const auto row = [](const char* name, const char* system, const QString& healthy, const char* incident,
                            const char* rule, const char* words) {
            for (const bool isLarge : {false, true})
                QTest::addRow("%s, %s", name, isLarge ? "large" : "small")
                    << system << isLarge << healthy << incident << rule << words;
        };
        const QString worker =
            "INSERT INTO solid_queue_processes VALUES (1, 'Worker', now(), NULL, 70, 'app1', "
            "'{\"queues\":\"def*,mail\"}', now(), 'w');"
            "INSERT INTO solid_queue_jobs (id, queue_name, class_name, concurrency_key, created_at, updated_at) "
            "VALUES (1, 'default', 'Sync', 'account/77', now() - interval '40 min', now());";
        const QString claimed = worker + "INSERT INTO solid_queue_claimed_executions VALUES (1, 1, 1, now());";
        row("key", "solid-queue",
            claimed +
                "INSERT INTO solid_queue_jobs (id, queue_name, class_name, concurrency_key, created_at, updated_at) "
                "SELECT n, 'default', 'Sync', 'account/77', now(), now() FROM generate_series(2, 31) n;"
                "INSERT INTO solid_queue_blocked_executions SELECT n, n, 'default', 0, 'account/77', now(), now() - "
                "interval '10 min' FROM generate_series(2, 31) n",
            "DELETE FROM solid_queue_jobs WHERE id = 1", "jobs-blocked",
            "30 jobs of default blocked for 10 min, waiting for the concurrency key \"account/77\": no job holds it");
        row("pending", "river", "INSERT INTO river_job (queue, state) VALUES ('orders', 'pending')",
            "UPDATE river_job SET created_at = now() - interval '3 days', scheduled_at = now() - interval '3 days' "
            "WHERE state = 'pending'",
            "jobs-blocked", "their state is pending");
        row("no execution", "solid-queue", claimed, "DELETE FROM solid_queue_claimed_executions", "jobs-unaccounted",
            "1 unfinished job of default in no known state");
        row("new state", "oban",
            "ALTER TYPE oban_job_state ADD VALUE 'parked'; INSERT INTO oban_jobs (id, worker, state, inserted_at) "
            "VALUES (1, 'Sync', 'cancelled', now() - interval '1 h')",
            "UPDATE oban_jobs SET state = 'parked' WHERE id = 1", "jobs-unaccounted", "their state is parked");
        row("crashes", "good-job",
            "INSERT INTO good_jobs (active_job_id, queue_name, serialized_params, scheduled_at, performed_at, "
            "created_at, updated_at, executions_count) "
            "VALUES (gen_random_uuid(), 'default', '{\"job_class\": \"ExportJob\"}', now(), now(), now(), now(), 9);"
            "INSERT INTO good_job_executions (active_job_id, created_at, updated_at, finished_at, error) "
            "SELECT active_job_id, now(), now(), now(), 'Timeout' FROM good_jobs, generate_series(1, 9) WHERE "
            "executions_count = 9",
            "UPDATE good_job_executions SET finished_at = NULL, error = NULL; UPDATE good_jobs SET updated_at = now() "
            "WHERE executions_count = 9",
            "job-crash-loop", "(ExportJob) of default has started 9 times and never ended");
        row("redelivery", "pgmq", "INSERT INTO pgmq.q_emails (vt, read_ct) VALUES (now(), 2)",
            "UPDATE pgmq.q_emails SET read_ct = 700, vt = now() WHERE read_ct = 2", "job-crash-loop",
            "has started 700 times and never ended");
        row("storm", "river",
            "INSERT INTO river_job (queue, kind, state, attempt, errors, scheduled_at) SELECT 'orders', 'charge', "
            "(CASE WHEN n <= 5 THEN 'retryable' ELSE 'scheduled' END)::river_job_state, 4, "
            "CASE WHEN n <= 5 THEN ARRAY['{\"error\": \"timeout\"}'::jsonb] END, now() + interval '1 h' FROM "
            "generate_series(1, 300) n",
            "UPDATE river_job SET state = 'retryable', errors = ARRAY[jsonb_build_object('error', 'gateway refused "
            "order ' || id)] WHERE state = 'scheduled'",
            "retry-storm", "300 jobs of orders have failed and wait for a retry, most with \"gateway refused order");
        row("no attempt left", "oban",
            "INSERT INTO oban_jobs (id, worker, state, attempt, max_attempts, attempted_at) VALUES (417, 'Mailer', "
            "'executing', 1, 1, now())",
            "INSERT INTO oban_jobs (worker) VALUES ('Mailer'), ('Mailer'); UPDATE oban_jobs SET state = 'available', "
            "inserted_at = now() - interval '20 min', "
            "scheduled_at = now() - interval '20 min', attempted_at = NULL WHERE id < 1000",
            "job-unclaimable", "job 417 (Mailer) has no attempt left, and stops the fetch of default");
        row("unserved", "solid-queue",
            claimed + "UPDATE solid_queue_claimed_executions SET created_at = now() - interval '1 min'",
            "INSERT INTO solid_queue_jobs (id, queue_name, class_name, created_at, updated_at) VALUES (2, 'reports', "
            "'Sync', now(), now());"
            "INSERT INTO solid_queue_ready_executions VALUES (1, 2, 'reports', 0, now() - interval '1 h')",
            "consumer-stalled", "no worker serves reports, which has 1 ready; the workers serve def* and mail");
        row("orphan", "procrastinate",
            "INSERT INTO procrastinate_workers DEFAULT VALUES; INSERT INTO procrastinate_jobs (id, queue_name, "
            "task_name, lock, queueing_lock, status, worker_id) "
            "VALUES (7001, 'default', 'tick', 'tick', 'tick', 'doing', 1), (7002, 'default', 'tick', 'tick', 'tick', "
            "'todo', NULL);"
            "INSERT INTO procrastinate_events (job_id, type) VALUES (7001, 'deferred'), (7002, 'deferred')",
            "UPDATE procrastinate_events SET at = at - interval '1 h'; UPDATE procrastinate_jobs SET worker_id = NULL "
            "WHERE id = 7001",
            "stuck-jobs", "Fail job 7001. Do not retry it");
        row("longer timeout", "river",
            "INSERT INTO river_leader VALUES ('default', 'a', now(), now() + interval '1 h');"
            "INSERT INTO river_job (queue, state, attempted_at) VALUES ('orders', 'running', now() - interval '3 h')",
            "DELETE FROM river_leader; UPDATE river_job SET attempt = 1 WHERE state = 'running'", "stuck-jobs",
            "1 running job of orders is past its time limit");
        row("paused class", "good-job",
            "INSERT INTO good_job_settings (created_at, updated_at, key, value) VALUES (now(), now(), 'pauses', "
            "'{\"job_classes\": [\"Export\"]}')",
            "INSERT INTO good_jobs (queue_name, job_class, scheduled_at, created_at, updated_at) SELECT 'default', "
            "'Export', t, t, t FROM (SELECT now() - interval '1 h') x (t)",
            "head-of-line", "the job class \"Export\" is paused");
        row("dated back", "river",
            "INSERT INTO river_job (queue, scheduled_at, created_at) VALUES ('orders', now() - interval '2 h', now() + "
            "interval '1 min')",
            "UPDATE river_job SET created_at = scheduled_at WHERE state = 'available'", "consumer-stalled",
            "no job has been taken from orders for");
    }

    void quietOnTheLookAlikeAndThenFires()
    {
        QFETCH(QString, system);
        QFETCH(bool, isLarge);
        QFETCH(QString, healthy);
        QFETCH(QString, incident);
        QFETCH(QString, rule);
        QFETCH(QString, words);
        Database db;
        install(db, system, isLarge);
        db.run(healthy);
        {
            Watch watch(db.url(), {}, std::nullopt);
            settle(watch);
            QCOMPARE(watch.warnings(), "");
            QCOMPARE(watch.blindSpots().remove("subtransaction counts: needs PostgreSQL 16 "), "");
        }
        db.run(incident);
        Watch watch(db.url(), {}, std::nullopt);
        settle(watch);
        watch.awaitAlert(rule);
        const Alert root = watch.alerts().front();
        QVERIFY2(root.rule == rule && root.finding.severity > Severity::Info, qPrintable(watch.warnings()));
        QS_CONTAINS(everythingSaid(root), words);
        QVERIFY2(!db.run(root.finding.sql).empty(), qPrintable(root.finding.sql));
        if (const Alert* symptom = watch.openAlert("backlog-age"))
            QCOMPARE(symptom->finding.nextStep, root.finding.nextStep);
    }

    void blockedAndRetryingJobsOfRealPgBossMatchSql()
    {
        Database db;
        runClient("pg-boss", {"12.40", db.url(), "fill"});
        db.run("INSERT INTO pgboss.job (name, blocked, created_on) SELECT 'empty', true, now() - interval '1 h' FROM "
               "generate_series(1, 5);"
               "INSERT INTO pgboss.job_dependency SELECT 'empty', id, 'emails', (SELECT min(id::text)::uuid FROM "
               "pgboss.job WHERE state = 'failed') FROM pgboss.job WHERE blocked;"
               "UPDATE pgboss.job SET state = 'retry' WHERE name = 'own' AND data ->> 'n' < '3'");
        const Finished check = runQueuescope({"check", db.url(), "--format", "json"});
        for (const auto& entry : check.source()["queues"].toArray()) {
            const QString count =
                say("SELECT count(*) n FROM pgboss.job WHERE name = '%1' AND ", entry.toObject()["name"].toString());
            QCOMPARE(entry.toObject()["blocked"].toInteger(-1), db.number(count + "blocked"));
            QCOMPARE(entry.toObject()["retrying"].toInteger(-1), db.number(count + "state = 'retry'"));
        }
        QS_CONTAINS(check.source()["verdict"].toString(), "the parent's state is failed");
        QMap<QString, QString> states;
        for (const auto& entry : check.source()["checks"].toArray()) {
            states[entry.toObject()["rule"].toString()] = entry.toObject()["state"].toString();
            QVERIFY2(!entry.toObject()["why"].toString().isEmpty(), qPrintable(entry.toObject()["rule"].toString()));
        }
        QCOMPARE(states.size(), std::ssize(allRules()));
        QCOMPARE(states["jobs-blocked"] + ' ' + states["retry-storm"] + ' ' + states["clock-offset"],
                 "firing passed not-applicable");
    }

    void aCauseThatIsNotFoundSaysWhatWasRuledOut()
    {
        Database db;
        install(db, "que", false);
        db.hold("worker",
                "INSERT INTO que_lockers VALUES (pg_backend_pid(), 1, '{NULL}', 77, 'web1', '{default}', true, 2)");
        db.run("INSERT INTO que_jobs (job_class, job_schema_version, run_at) VALUES ('Mailer', 2, now() - interval '1 "
               "h')");
        Watch watch(db.url(), {}, std::nullopt);
        for (int round = 0; round < 4; ++round)
            settle(watch);
        const QString said = everythingSaid(watch.awaitAlert("consumer-stalled"));
        QS_CONTAINS(said, "Workers are registered for it (web1 pid 77)");
        QS_CONTAINS(said, "The cause was not found.");
        QVERIFY(!said.contains("restart", Qt::CaseInsensitive));
    }

    void anOldJobIsPassedOverOnlyIfItStays_data()
    {
        QTest::addColumn<bool>("isLarge");
        QTest::newRow("small") << false;
        QTest::newRow("large") << true;
    }

    void anOldJobIsPassedOverOnlyIfItStays()
    {
        QFETCH(bool, isLarge);
        Database db;
        install(db, "river", isLarge);
        db.repeat("worker",
                  "INSERT INTO river_job (queue, state, attempted_at, finalized_at) SELECT 'orders', 'completed', "
                  "now(), now() FROM generate_series(1, 10)",
                  100ms);
        Watch watch(db.url());
        watch.during(2s);
        QCOMPARE(watch.warnings(), "");
        db.run("INSERT INTO river_job (queue, priority, scheduled_at, created_at) VALUES ('orders', 4, now() - "
               "interval '1 h', now() - interval '1 h')");
        QS_CONTAINS(watch.awaitAlert("jobs-passed-over").finding.summary, "while newer ones are taken");
        QVERIFY(!watch.openAlert("under-capacity"));
    }

    void aGoodJobLockThatIsKeptExplainsNoStall_data() { anOldJobIsPassedOverOnlyIfItStays_data(); }

    void aGoodJobLockThatIsKeptExplainsNoStall()
    {
        QFETCH(bool, isLarge);
        Database db;
        install(db, "good-job", isLarge);
        db.run("INSERT INTO good_jobs (active_job_id, queue_name, job_class, executions_count, created_at, updated_at, "
               "scheduled_at) SELECT md5(n::text)::uuid, 'default', 'Renew', (n = 1)::int, at, at, at "
               "FROM generate_series(1, 50) n, (SELECT now() - interval '20 min') x (at)");
        Watch watch(db.url(), {}, std::nullopt);
        settle(watch);
        watch.awaitAlert("consumer-stalled");
        QVERIFY(!watch.openAlert("job-unclaimable"));

        db.hold("worker",
                "SELECT pg_advisory_lock(('x' || left(md5('good_jobs-' || md5('1')::uuid), 16))::bit(64)::bigint)");
        settle(watch);
        const Finding note = watch.awaitAlert("job-unclaimable").finding;
        QS_CONTAINS(note.summary, "still holds its advisory lock, so no worker can take it");
        QCOMPARE(note.severity, Severity::Info);
        QCOMPARE(watch.alerts().front().rule, "consumer-stalled");

        db.run("DELETE FROM good_jobs WHERE executions_count = 0 AND finished_at IS NULL");
        QVERIFY2(watch.until([&] { return watch.alerts().front().rule == u"job-unclaimable"; }),
                 qUtf8Printable(watch.warnings()));
    }

    void aQueueThatIsEmptyNowAndThenStaysChecked()
    {
        Database db;
        install(db, "river", false);
        const QString add = "INSERT INTO river_job (queue) VALUES ('orders')";
        db.run(add);
        Watch watch(db.url());
        QVERIFY(watch.until([&] { return watch.queue("orders").attempts.isKnown(); }));
        for (int change = 0; change < 8; ++change) {
            const qint64 ready = change % 2;
            db.run(ready > 0 ? add : "UPDATE river_job SET state = 'completed', finalized_at = now()");
            QVERIFY(watch.until([&] { return watch.queue("orders").ready.ifKnown() == ready; }));
            QVERIFY2(watch.queue("orders").attempts.isKnown(), qUtf8Printable(watch.queue("orders").attempts.reason()));
        }
        db.run("UPDATE river_job SET state = 'retryable', attempt = 1, finalized_at = NULL, "
               "scheduled_at = now() + interval '1 h'");
        QVERIFY(watch.until([&] { return watch.queue("orders").retrying.ifKnown() == 5; }));
    }

    void localTimesAreNamedAndThenReadInTheirZone_data() { anOldJobIsPassedOverOnlyIfItStays_data(); }

    void localTimesAreNamedAndThenReadInTheirZone()
    {
        QFETCH(bool, isLarge);
        Database db;
        install(db, "oban", isLarge);
        db.run("SELECT setval('oban_jobs_id_seq', 2000000)");
        db.repeat("app",
                  "DELETE FROM oban_jobs WHERE state = 'available'; INSERT INTO oban_jobs (worker, inserted_at, "
                  "scheduled_at) "
                  "SELECT 'Mailer', t, t FROM timezone('America/Phoenix', now()) t",
                  200ms);
        Watch misread(db.url());
        QS_CONTAINS(everythingSaid(misread.awaitAlert("clock-offset")), "new rows are dated 7 h in the past");
        misread.during(2s);
        QVERIFY(!misread.queue("default").oldestReady.isKnown());
        QVERIFY2(!misread.warnings().contains("backlog-age"), qPrintable(misread.warnings()));

        const QString source = say("[[source]]\nname = 'app'\nurl = '%1'\n", db.url());
        Watch watch("app", source + "timezone = 'America/Phoenix'");
        watch.during(2s);
        QCOMPARE(watch.warnings(), "");
        QVERIFY(watch.queue("default").oldestReady.value() < 10min);
        QVERIFY_THROWS_EXCEPTION(Error, configFrom(source + "timezone = 'Arizona time'"));
    }

    void anImportantCheckThatIsUnknownQualifiesTheVerdict()
    {
        Database db;
        db.run("CREATE TABLE outbox (id int, state text); INSERT INTO outbox VALUES (1, 'new'), (2, 'sent')");
        const QString description =
            "[[system]]\nname = 'outbox'\ntable = 'outbox'\nready = \"state = 'new'\"\nfinished = \"state = 'sent'\"\n";
        Watch watch(db.url(), description, std::nullopt);
        QS_CONTAINS(watch.verdict().headline, "not everything could be checked: ");
        QS_CONTAINS(watch.verdict().detail,
                    "backlog-age is unknown. For outbox: its rows do not say when they came due.");
        db.run("UPDATE outbox SET state = 'sending' WHERE id = 1");
        // On a crowded machine the first reading is slow, and the calm budget then puts off the next.
        pollAfter(watch, 9min);
        settle(watch);
        QS_CONTAINS(watch.awaitAlert("jobs-unaccounted").finding.summary,
                    "1 unfinished job of outbox in no known state");
    }

    void aWorkersListOfQueuesIsRead()
    {
        const auto serves = [](const char* list, const char* queue) { return Consumer{.queues = list}.serves(queue); };
        QVERIFY(serves("*", "a") == true && serves("a, b", "b") == true && serves("mail*", "mailers") == true);
        QVERIFY(serves("-a,b", "b") == false && serves("-a,b", "c") == true && serves("+a,b;-c", "d") == true);
        QVERIFY(serves("a,b", "ab") == false && !serves("", "a").has_value());
    }
};

QS_SUITE(JobStatesTest)
#include "tst_JobStates.moc"
