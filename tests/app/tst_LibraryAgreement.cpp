#include "tests/support/jobscommand.h"
#include "tests/support/layouts.h"
#include "tests/support/suite.h"
#include "tests/support/upgradeload.h"

/// Counts and operations where a library, or one version of it, has a rule of its own.
class LibraryAgreementTest : public QObject
{
    Q_OBJECT

    /// Installs a layout with a text taken out, as an older version has it.
    static void installWithout(Database& db, const QString& system, const QString& text)
    {
        db.run(readFile(sourcePath(say("tests/layouts/%1.sql", system))).remove(text));
    }

    /// The values of a query, as in "1 ready, 2 blocked".
    static QString valuesOf(AnyStore& store, const QString& sql)
    {
        QStringList rows;
        for (const QStringList& row : store.query(sql))
            rows << row.join(' ');
        return rows.join(", ");
    }

private slots:
    void aRunningJobIsChangedOnlyIfItIsNamed()
    {
        Database db;
        installWithJobs(db, "procrastinate");
        const QString orphan = "SELECT count(*) n FROM procrastinate_jobs WHERE id = 9 AND status = 'doing'";
        QS_CONTAINS(applyToJobs(db.url(), {"--id", "9", "--retry"}), "othing");
        db.run("UPDATE procrastinate_workers SET last_heartbeat = now() - interval '10 min'");
        for (const auto& [operation, outcome] :
             {std::pair{"--retry", "1 changed"}, {"--cancel", "9 changed"}, {"--delete", "10 changed"}}) {
            QCOMPARE(applyToJobs(db.url(), {"--queue", "emails", operation}), outcome);
            QCOMPARE(db.number(orphan), 1);
        }
        for (const QStringList& request :
             {QStringList{"--state", "running", "--retry"}, {"--id", "9", "--retry"}, {"--id", "9", "--cancel"}}) {
            QCOMPARE(applyToJobs(db.url(), request), "1 changed");
            QCOMPARE(db.number(orphan), 0);
            db.run("UPDATE procrastinate_jobs SET status = 'doing'");
        }
        QCOMPARE(runFix(db.url(), {"retry-job:9@emails", "--apply"}).code, 0);
        QCOMPARE(db.number(orphan), 0);
    }

    void procrastinate2RunsAnAbortingJobAndKeepsItsIndexNames()
    {
        Database db;
        installWithJobs(db, "procrastinate");
        db.run("ALTER TABLE procrastinate_jobs DROP worker_id, DROP abort_requested; DROP TABLE procrastinate_workers;"
               "DROP INDEX procrastinate_jobs_priority_idx_v1;"
               "UPDATE procrastinate_jobs SET status = 'aborting', lock = 'account-7' WHERE status = 'doing';"
               "UPDATE procrastinate_jobs SET lock = 'account-7' WHERE id < 3;"
               "UPDATE procrastinate_events SET at = at - interval '1 min'");
        Watch watch(db.url());
        QVERIFY(watch.until([&] { return !watch.queue("emails").heldKeys.empty(); }));
        QCOMPARE(watch.queue("emails").heldKeys.front().held, 2);
        QCOMPARE(formatReading(watch.queue("emails").running), "1");
        QCOMPARE(formatReading(watch.queue("emails").unaccounted), "0");

        QCOMPARE(runFix(db.url(), {"rebuild-fetch-index:public.procrastinate_jobs", "--apply"}).code, 0);
        QCOMPARE(db.number("SELECT count(*) n FROM pg_indexes WHERE indexdef LIKE '%(priority DESC, id)%'"), 1);
        db.run("CREATE INDEX procrastinate_jobs_priority_idx ON procrastinate_jobs (priority DESC, id);"
               "ALTER INDEX procrastinate_jobs_priority_idx RENAME TO procrastinate_jobs_priority_idx_v1");
        QCOMPARE(applyToJobs(db.url(), {"--queue", "emails", "--delete"}), "10 changed");
        QCOMPARE(jobsByState(db.url()), "1 running");
    }

    void aStateThatAnOlderEnumLacksBreaksNothing()
    {
        Database db;
        installWithout(db, "river", "'pending', ");
        installWithout(db, "procrastinate", ", 'cancelled', 'aborting', 'aborted'");
        db.run("ALTER TABLE procrastinate_jobs DROP worker_id, DROP abort_requested;"
               "INSERT INTO procrastinate_jobs (queue_name, task_name, status) VALUES ('tasks', 'mail', 'doing');"
               "INSERT INTO river_job (queue, kind) VALUES ('emails', 'mail');"
               "DELETE FROM river_migration WHERE version > 3; INSERT INTO river_migration VALUES ('pro', 9)");
        QCOMPARE(jobsByState(db.url()), "1 ready, 1 running");
        QS_CONTAINS(applyToJobs(db.url(), {"--queue", "emails", "--cancel"}), "1 changed");
        Watch watch(db.url());
        watch.during(1s);
        QCOMPARE(watch.blindSpots().remove("subtransaction counts: needs PostgreSQL 16 "), "");
        QCOMPARE(watch.sample().table("public.river_job")->schema.valueOr({}).version.value_or(0), 3);
    }

    void solidQueueHandsOnThePlacesOfAKey_data() { addNamedRows({"postgres", "mysql", "sqlite"}); }

    void solidQueueHandsOnThePlacesOfAKey()
    {
        AnyStore store(QTest::currentDataTag());
        if (store.kind() == u"postgres")
            store.query(readFile(sourcePath("tests/layouts/solid-queue.sql")));
        else
            installSolidQueue(store);
        // With a limit of 3: 21 to 23 are ready, 24 to 26 are blocked, and 27 has failed. 21 is in a batch.
        const QString at = "'2025-01-01 00:00:00'";
        for (int id = 21; id <= 27; ++id) {
            store.query(say("INSERT INTO solid_queue_jobs (id, queue_name, class_name, arguments, concurrency_key, "
                            "created_at, updated_at) VALUES (%1, 'keyed', '%2', '{}', 'k', %3, %3)",
                            id, id < 23 ? "Early" : "Late", at));
            const char* row = id < 24   ? "ready_executions (job_id, queue_name, created_at) VALUES (%1, 'keyed', %2)"
                              : id < 27 ? "blocked_executions (job_id, queue_name, concurrency_key, expires_at, "
                                          "created_at) VALUES (%1, 'keyed', 'k', %2, %2)"
                                        : "failed_executions (job_id, created_at) VALUES (%1, %2)";
            store.query("INSERT INTO solid_queue_" + say(row, id, at));
        }
        store.query(say("INSERT INTO solid_queue_semaphores VALUES (1, 'k', 0, %1, %1, %1)", at));
        store.query("INSERT INTO solid_queue_batches (id) VALUES (1)");
        store.query(say("INSERT INTO solid_queue_batch_executions VALUES (1, 21, 1, %1)", at));
        const auto state = [&] {
            QStringList parts{"free " + valuesOf(store, "SELECT value FROM solid_queue_semaphores")};
            for (const char* kind : {"ready", "scheduled", "blocked", "batch"}) {
                const QString ids = valuesOf(
                    store, say("SELECT job_id FROM solid_queue_%1_executions WHERE job_id > 20 ORDER BY 1", kind));
                if (!ids.isEmpty())
                    parts << say("%1 %2", kind, ids);
            }
            return parts.join("; ");
        };
        const auto apply = [&](const QStringList& request) { return applyToJobs(store.url(), request); };

        // No blocked job that is to go is set free first.
        const QString before = state();
        QCOMPARE(apply({"--queue", "keyed", "--delete"}), "7 changed");
        QCOMPARE(state(), "free 3");
        QCOMPARE(apply({"--delete", "--undo"}), "7 changed");
        QCOMPARE(state(), before);

        QCOMPARE(apply({"--kind", "Early", "--delete"}), "2 changed");
        QCOMPARE(state(), "free 2; ready 23; scheduled 24, 25; blocked 26");
        store.query("UPDATE solid_queue_semaphores SET value = 1");
        QCOMPARE(apply({"--delete", "--undo"}), "2 changed");
        QCOMPARE(state(), "free 0; ready 21, 23; scheduled 24, 25; blocked 22, 26; batch 21");

        QCOMPARE(apply({"--queue", "keyed", "--retry"}), "1 changed");
        QCOMPARE(state(), "free 0; ready 21, 23; scheduled 24, 25, 27; blocked 22, 26; batch 21");
        QCOMPARE(jobsByState(store.url(), {"--queue", "keyed"}), "2 blocked, 5 ready");

        // A semaphore that has expired and been made anew owes the older jobs nothing.
        store.query("UPDATE solid_queue_semaphores SET created_at = '2025-01-01 00:10:00'");
        QCOMPARE(apply({"--queue", "keyed", "--delete"}), "7 changed");
        QCOMPARE(state(), "free 1");
    }

    void solidQueuesSchedulesAreReadAsFugitReadsThem()
    {
        Database db;
        installWithJobs(db, "solid-queue");
        // Each last ran three days ago, on the weekday that it names.
        db.run("CREATE TEMP TABLE runs AS SELECT n, key, at FROM unnest('{1-31 * %s,*/1 * %s,* * %s/2,1-30 * "
               "%s}'::text[]) "
               "WITH ORDINALITY k (key, n), date_trunc('hour', timezone('UTC', now()) - interval '3 days') at;"
               "INSERT INTO solid_queue_recurring_tasks (key, schedule, created_at, updated_at) SELECT key, "
               "format('0 %s ' || key || ' UTC', extract(hour FROM at), extract(dow FROM at)), at, at FROM runs;"
               "INSERT INTO solid_queue_recurring_executions (job_id, task_key, run_at, created_at) "
               "SELECT n, key, at, at FROM runs;"
               "UPDATE solid_queue_jobs SET finished_at = now() - interval '9 days' WHERE id = 11");
        Watch watch(db.url());
        QVERIFY(watch.until([&] { return watch.sample().tables.front().recurringJobs.isKnown(); }));
        QCOMPARE(watch.sample().tables.front().recurringJobs->jobs.size(), 4U);
        for (const RecurringJob& job : watch.sample().tables.front().recurringJobs->jobs)
            QVERIFY2((job.state == RecurringJob::OnTime) != job.name.startsWith("1-30"), qUtf8Printable(job.name));
    }

    void anInterruptedGoodJobWaits()
    {
        Database db;
        installWithJobs(db, "good-job");
        const QString id = db.run("UPDATE good_jobs SET locked_by_id = NULL, created_at = created_at - interval '1 h', "
                                  "scheduled_at = scheduled_at - interval '1 h', performed_at = performed_at - "
                                  "interval '1 h' WHERE locked_by_id IS NOT NULL RETURNING id")
                               .at(0)
                               .text("id");
        Watch watch(db.url());
        watch.awaitAlert("backlog-age");
        QCOMPARE(formatReading(watch.queue("emails").ready) + formatReading(watch.queue("emails").running), "70");
        QCOMPARE(applyToJobs(db.url(), {"--state", "ready", "--cancel"}), "7 changed");
        QCOMPARE(applyToJobs(db.url(), {"--cancel", "--undo"}), "7 changed");

        // Its process was taken for dead, but is still at work.
        db.hold("worker", say("SELECT pg_advisory_lock(('x' || left(md5('good_jobs-%1'), 16))::bit(64)::bigint)", id));
        QCOMPARE(applyToJobs(db.url(), {"--state", "ready", "--cancel"}), "6 changed, 1 skipped_held");

        // Before 3.29 that lock is the only sign.
        db.run("ALTER TABLE good_jobs DROP locked_by_id");
        QCOMPARE(jobsByState(db.url(), {"--id", id}), "1 running");
        db.run("UPDATE good_jobs SET active_job_id = gen_random_uuid()");
        QCOMPARE(jobsByState(db.url(), {"--id", id}), "1 ready");
        Watch older(db.url());
        older.during(1s);
        QCOMPARE(older.blindSpots().remove("subtransaction counts: needs PostgreSQL 16 "), "");
        QCOMPARE(formatReading(older.queue("emails").ready) + formatReading(older.queue("emails").running), "10");
    }

    void goodJob3IsNotTakenFor4()
    {
        Database db;
        installWithJobs(db, "good-job");
        db.run("ALTER TABLE good_job_batches DROP jobs_finished_at; ALTER TABLE good_jobs DROP lock_type;"
               "UPDATE good_jobs SET error = 'timeout', retried_good_job_id = gen_random_uuid() "
               "WHERE finished_at IS NOT NULL AND error IS NULL");
        QCOMPARE(jobsByState(db.url()), "1 failed, 1 finished, 6 ready, 1 running, 2 scheduled");
        for (const char* operation : {"--retry", "--run-now", "--cancel", "--delete"})
            QS_CONTAINS(applyToJobs(db.url(), {"--queue", "emails", operation}), "several rows");
        QCOMPARE(Watch(db.url()).sample().tables.at(0).wantedIndex, "");
        db.run("ALTER TABLE good_job_executions DROP duration");
        QS_CONTAINS(Watch(db.url()).sample().tables.at(0).wantedIndex, "priority DESC");
    }

    void aPgmqQueueKeepsItsCapitals()
    {
        Database db;
        installWithJobs(db, "pgmq");
        db.run("UPDATE pgmq.meta SET queue_name = 'Emails'");
        QCOMPARE(Watch(db.url()).queueNames(), QStringList{"Emails"});
        const QString before = dumpRows(db);
        QCOMPARE(applyToJobs(db.url(), {"--queue", "Emails", "--cancel"}), "8 changed");
        QCOMPARE(jobsByState(db.url(), {"--queue", "emails"}), "9 finished, 1 running");
        QCOMPARE(applyToJobs(db.url(), {"--cancel", "--undo"}), "8 changed");
        QCOMPARE(dumpRows(db), before);
    }

    void aPgmqGroupIsHeldByItsHiddenMessage()
    {
        Database db;
        installWithout(db, "pgmq", {});
        db.run(R"(INSERT INTO pgmq.q_emails (vt, read_ct, headers) SELECT now() + CASE n WHEN 1 THEN interval '1 h' )"
               R"(ELSE '-10 min' END, (n = 1)::int, '{"x-pgmq-group": "account-7"}' FROM generate_series(1, 7) n)");
        Watch watch(db.url());
        QS_CONTAINS(watch.awaitAlert("head-of-line").finding.summary, "key \"account-7\" is held by running job 1");
        QCOMPARE(formatReading(watch.queue("emails").blocked), "6");
        QVERIFY(!watch.openAlert("consumer-stalled"));

        db.run("UPDATE pgmq.q_emails SET headers = NULL");
        Watch plain(db.url());
        plain.awaitAlert("backlog-age");
        QCOMPARE(formatReading(plain.queue("emails").blocked), "0");
        QVERIFY(!plain.openAlert("head-of-line"));
    }

    void aStallDoesNotRuleOutAPauseThatIsNotStored()
    {
        Database db;
        installWithJobs(db, "oban");
        db.run("DELETE FROM oban_jobs WHERE state <> 'available'; UPDATE oban_jobs SET "
               "scheduled_at = scheduled_at - interval '1 h', inserted_at = inserted_at - interval '1 h'");
        QS_CONTAINS(Watch(db.url()).awaitAlert("consumer-stalled").finding.cause, "have paused it");
    }

    void aFailureTransportIsToldByItsStampsAndElseByItsName()
    {
        Database db;
        db.run(
            "CREATE TABLE messenger_messages (id bigserial PRIMARY KEY, body text, headers text, queue_name text, "
            "created_at timestamptz DEFAULT now(), available_at timestamptz DEFAULT now(), delivered_at timestamptz); "
            "INSERT INTO messenger_messages (queue_name, body, headers) VALUES "
            "('failed_default', 'TzozNjo=', '[]'), ('failed_high_priority', 'TzozNjo=', '[]'), "
            R"(('dead', '{}', '{"X-BusNameStamp": "", "X-SentToFailureTransportStamp": ""}'), )"
            R"(('failed_payments', '{}', '{"X-BusNameStamp": ""}'); )"
            "UPDATE messenger_messages SET delivered_at = now() WHERE id = 1");
        QCOMPARE(jobsByState(db.url()), "3 failed, 1 ready");
        QCOMPARE(jobsByState(db.url(), {"--queue", "failed_payments"}), "1 ready");
        QCOMPARE(applyToJobs(db.url(), {"--state", "failed", "--delete"}), "2 changed");
    }

    void textIsFoundHoweverItIsEscaped()
    {
        Database db;
        installWithJobs(db, "solid-queue");
        db.run(
            "UPDATE solid_queue_jobs SET arguments = (ARRAY['\"a/Ü&b\"', '\"a\\/\\u00dc&b\"', '\"a\\/Ü&b\"', "
            "'\"a/\\u00fc&b\"', "
            "'\"a/ü\\u0026b\"', '\"\\\"a\\\\\\/\\\\u00dc&b\\\"\"', '\"a/u&b\"', '\"aü&b\"', '\"a/\\u00e4&b\"'])[id]; "
            "UPDATE solid_queue_failed_executions SET error = '{\"detail\": \"no \\u003cfile\\u003e\"}'");
        QCOMPARE(countJobs(db.url(), {"--match", "A/ü&b"}), 6);
        QCOMPARE(countJobs(db.url(), {"--error", "no <file>"}), 1);
    }
};

QS_SUITE(LibraryAgreementTest)
#include "tst_LibraryAgreement.moc"
