#include "tests/support/jobscommand.h"
#include "tests/support/jobstable.h"
#include "tests/support/layouts.h"
#include "tests/support/suite.h"

/// Search by field and time, edits, copies, stopping a running job, and known failures.
class JobControlsTest : public QObject
{
    Q_OBJECT

    static QString payloadsOf(const QString& url, const QStringList& filter)
    {
        QStringList payloads;
        for (const auto& job : findJobs(url, filter + QStringList{"--reveal"})["jobs"].toArray())
            payloads << job.toObject()["payload"].toString();
        return payloads.join('\n');
    }

    static void addFailedJobs(Database& db, int jobs)
    {
        db.run(say("INSERT INTO pgboss.job (name, state, data, completed_on) SELECT 'emails', 'failed', "
                   "jsonb_build_object('order', n), now() FROM generate_series(1, %1) n",
                   jobs));
    }

private slots:
    void aTextPayloadIsSearchedEditedAndCopiedExactly_data() { addNamedRows({"postgres", "mysql", "sqlite"}); }

    void aTextPayloadIsSearchedEditedAndCopiedExactly()
    {
        AnyStore store(QTest::currentDataTag());
        store.client("fill");
        const QString url = store.url();
        const QString rest = R"("big":12345678901234567890123,"f":1.10,"password":"Zq7Jx8","to":{"city":"Köln"})";
        const auto add = [&](const char* id, const char* status, const QString& fields) {
            store.query(say(
                R"(INSERT INTO queue_jobs (id, queue, status, data, score, finished_at) VALUES ('%1', 'media', '%2', )"
                R"('{"id":"%1","name":"Ship","attempts":3,"payload":{%3}}', 1000, 1000))",
                id, status, fields));
        };
        add("a", "failed", R"("order":48151,"zip":1,)" + rest);
        add("b", "completed", R"("order":"48151","items":[{"sku":"A"}])");
        add("c", "completed", R"("order":481510,"n":48151,"big":12345678901234567890124)");
        store.query(
            "INSERT INTO queue_jobs (id, queue, status, data) VALUES ('d', 'other', 'completed', '{order: 48151}')");
        const std::pair<const char*, qint64> searches[]{{"order=48151", 2},      {"payload.order=48151", 2},
                                                        {R"(order="48151")", 1}, {"f=1.1", 1},
                                                        {"to.city=Köln", 1},     {"to.city=köln", 0},
                                                        {"items.0.sku=A", 1},    {"big=12345678901234567890123", 1},
                                                        {"order=4815", 0},       {"order='; --", 0}};
        for (const auto& [field, jobs] : searches)
            QCOMPARE(say("%1: %2", field, countJobs(url, {"--field", field})), say("%1: %2", field, jobs));
        QCOMPARE(countJobs(url, {"--field", "order=48151", "--field", "zip=1"}), 1);
        QCOMPARE(countJobs(url, {"--state", "failed", "--since", "1h"}), 1);
        QCOMPARE(countJobs(url, {"--state", "failed", "--until", "1970-01-01T00:00:02Z"}), 1);
        QCOMPARE(countJobs(url, {"--state", "failed", "--until", "1970-01-01T00:00:00Z"}), 0);

        const QString before = store.dump("queue_jobs");
        const QStringList retry{"--field", "order=48151", "--retry", "--set-field", R"(zip="10115")"};
        const QStringList clone{"--id", "a", "--clone", "--set-field", "zip=2"};
        QS_CONTAINS(applyToJobs(url, {"--retry", "--set-field", "zip=abc"}), "is not JSON");
        QS_CONTAINS(applyToJobs(url, {"--clone", "--set-field", "zip=1"}),
                    "Job d cannot be edited: its payload is not JSON");
        QS_CONTAINS(applyToJobs(url, {"--id", "a", "--retry", "--set-field", R"(password="***")"}),
                    "stands for a secret");
        QVERIFY(!runJobs(url, {"--id", "a", "--retry", "--set-field", R"(password="Zq7new")"}).out.contains("Zq7"));
        QCOMPARE(store.dump("queue_jobs"), before);
        for (const QStringList& operation : {retry, clone}) {
            QCOMPARE(applyToJobs(url, operation), "1 changed");
            QCOMPARE(applyToJobs(url, operation + QStringList{"--undo"}), "1 changed");
            QCOMPARE(store.dump("queue_jobs"), before);
        }
        QCOMPARE(applyToJobs(url, retry), "1 changed");
        QCOMPARE(applyToJobs(url, clone), "1 changed");
        QCOMPARE(payloadsOf(url, {"--id", "a"}),
                 say(R"({"id":"a","name":"Ship","attempts":3,"payload":{"order":48151,"zip":"10115",%1}})", rest));
        QS_CONTAINS(payloadsOf(url, {"--field", "zip=2"}),
                    say(R"("attempts":0,"payload":{"order":48151,"zip":2,%1}})", rest));
        const QString runs = runClient("boringnode", {url, "zips"});
        QCOMPARE(runs.count(R"(completed {"order":48151,"zip":"10115")"), 1);
        QCOMPARE(runs.count(R"(completed {"order":48151,"zip":2)"), 1);
        QCOMPARE(applyToJobs(url, clone + QStringList{"--undo"}), "1 skipped_moved_on");
        const QString journal = readFile(qEnvironmentVariable("XDG_DATA_HOME") + "/queuescope/journal.jsonl");
        QVERIFY(journal.contains("zip") && !journal.contains(R"(\"10115)") && !journal.contains("=48151"));
    }

    void fieldsAndTimesAreSearchedInRedis()
    {
        const AnyStore store("redis");
        store.client("secrets");
        QCOMPARE(countJobs(store.url(), {"--field", "user=ann@example.com"}), 2);
        QCOMPARE(countJobs(store.url(), {"--field", "user=ann"}), 0);
        QCOMPARE(jobsByState(store.url(), {"--since", "30m"}), "1 failed");
        QCOMPARE(jobsByState(store.url(), {"--until", "30m"}), "1 ready");
    }

    void everyLayoutTakesACopyAndAnEdit_data()
    {
        QTest::addColumn<QString>("payloads");
        QTest::addColumn<QString>("state");
        QTest::newRow("oban") << ""
                              << "failed";
        QTest::newRow("river") << ""
                               << "failed";
        QTest::newRow("good-job") << ""
                                  << "failed";
        QTest::newRow("solid-queue")
            << R"(UPDATE solid_queue_jobs SET arguments = '{"job_id":"x","executions":2,"arguments":[{}]}')"
            << "failed";
        QTest::newRow("procrastinate") << ""
                                       << "failed";
        QTest::newRow("que") << R"(UPDATE que_jobs SET kwargs = '{"a": 1}')"
                             << "failed";
        QTest::newRow("pgmq") << ""
                              << "scheduled";
        QTest::newRow("fedify") << ""
                                << "";
    }

    void everyLayoutTakesACopyAndAnEdit()
    {
        QFETCH(QString, payloads);
        QFETCH(QString, state);
        Database db;
        installWithJobs(db, QTest::currentDataTag());
        db.run(payloads + "; SELECT setval(oid, 100) FROM pg_class WHERE relname = 'solid_queue_jobs_id_seq'");
        const QString before = dumpRows(db);
        const QString url = db.url();
        const qint64 ready = countJobs(url, {"--state", "ready"});
        QCOMPARE(countJobs(url, {"--state", "ready", "--since", "10m"}), ready);
        QCOMPARE(countJobs(url, {"--until", "10m"}), 0);

        const QString copied = applyToJobs(url, {"--clone", "--set-field", "zip=7"});
        const qint64 copies = copied.section(' ', 0, 0).toInt();
        QVERIFY2(copies >= 8 && copied.endsWith("changed"), qUtf8Printable(copied));
        QCOMPARE(jobsByState(url, {"--field", "zip=7"}), say("%1 ready", copies));
        QCOMPARE(applyToJobs(url, {"--undo"}), copied);
        QCOMPARE(dumpRows(db), before);
        if (state.isEmpty())
            return;
        const QString changed =
            applyToJobs(url, {state == u"failed" ? "--retry" : "--run-now", "--set-field", "zip=8"});
        QCOMPARE(jobsByState(url, {"--field", "zip=8"}), QString(changed).replace("changed", "ready"));
        QCOMPARE(applyToJobs(url, {"--undo"}), changed);
        QCOMPARE(dumpRows(db), before);
    }

    void otherStoresTakeACopyAndAnEdit_data() { addNamedRows({"oban-mysql", "oban-sqlite", "river-sqlite"}); }

    void otherStoresTakeACopyAndAnEdit()
    {
        JobsTable table(QTest::currentDataTag());
        table.add(3, "scheduled", 1h);
        table.add(1, "available", -2h);
        table.add(1, table.isOban() ? "executing" : "running", -1s);
        const QString url = table.store.url();
        QCOMPARE(jobsByState(url, {"--until", "1h"}), "1 ready");
        const QString before = payloadsOf(url, {});
        for (const char* operation : {"--clone", "--run-now"}) {
            QCOMPARE(applyToJobs(url, {"--state", "scheduled", operation, "--set-field", "zip=7"}), "3 changed");
            QCOMPARE(jobsByState(url, {"--field", "zip=7", "--field", "to=ada@example.com"}), "3 ready");
            QCOMPARE(applyToJobs(url, {"--undo"}), "3 changed");
            QCOMPARE(payloadsOf(url, {}), before);
        }
        QS_CONTAINS(applyToJobs(url, {"--state", "running", "--cancel"}),
                    table.isOban() ? "no way to stop a running job" : "1 changed");
        if (!table.isOban())
            QS_CONTAINS(table.store.query("SELECT payload FROM river_notification").at(0).at(0), R"("job_id":5)");
    }

    void anUndoLeavesAPayloadThatWasChangedAgain()
    {
        Database db;
        db.runFile("pg_boss_layout");
        addFailedJobs(db, 2);
        QCOMPARE(applyToJobs(db.url(), {"--retry", "--set-field", "zip=1"}), "2 changed");
        db.run(R"(UPDATE pgboss.job SET data = data || '{"zip": 2}' WHERE data ->> 'order' = '1')");
        QCOMPARE(applyToJobs(db.url(), {"--undo"}), "1 changed, 1 skipped_moved_on");
    }

    void aCloneThatIsKilledCopiesEachJobOnceAndNoCopy()
    {
        Database db;
        db.runFile("pg_boss_layout");
        addFailedJobs(db, 300);
        db.run("CREATE UNIQUE INDEX ON pgboss.job_common (singleton_key);"
               "UPDATE pgboss.job SET singleton_key = 'one', state = 'failed' WHERE data ->> 'order' = '7'");
        const QString before = dumpRows(db);
        const qint64 jobs = db.number("SELECT count(*) n FROM pgboss.job");
        Background run(programPath(), {"jobs", db.url(), "--clone", "--rate", "100", "--apply"});
        db.waitUntil(say("SELECT count(*) > %1 FROM pgboss.job", jobs + 20));
        run.process().kill();
        run.process().waitForFinished();
        db.waitUntil("NOT EXISTS (SELECT FROM pg_stat_activity WHERE application_name = 'queuescope action')");
        QVERIFY(db.number("SELECT count(*) n FROM pgboss.job") < jobs * 2 - 1);
        QS_CONTAINS(applyToJobs(db.url(), {"--clone"}), "1 skipped_conflicting");
        QCOMPARE(db.number("SELECT count(*) n FROM pgboss.job"), jobs * 2 - 1);
        QCOMPARE(applyToJobs(db.url(), {"--clone", "--undo"}), say("%1 changed", jobs - 1));
        QCOMPARE(dumpRows(db), before);
    }

    void aRunningJobIsStoppedAsItsLibraryDoes_data()
    {
        QTest::addColumn<QString>("stopped");
        QTest::addColumn<QString>("channel");
        QTest::addColumn<QString>("notice");
        QTest::newRow("oban") << "oban_jobs WHERE state = 'cancelled' AND cancelled_at IS NOT NULL"
                              << "public.oban_signal"
                              << R"({"action" : "pkill", "job_id" : 9})";
        QTest::newRow("river") << "river_job WHERE state = 'running' AND metadata ? 'cancel_attempted_at'"
                               << "public.river_control"
                               << R"({"action" : "cancel", "job_id" : 9, "queue" : "emails"})";
        QTest::newRow("procrastinate") << "procrastinate_jobs WHERE status = 'doing' AND abort_requested"
                                       << ""
                                       << "";
        QTest::newRow("good-job") << ""
                                  << ""
                                  << "";
    }

    void aRunningJobIsStoppedAsItsLibraryDoes()
    {
        QFETCH(QString, stopped);
        QFETCH(QString, channel);
        QFETCH(QString, notice);
        Database db;
        installWithJobs(db, QTest::currentDataTag());
        const QStringList cancel{"--state", "running", "--cancel"};
        if (stopped.isEmpty()) {
            const QString before = dumpRows(db);
            QS_CONTAINS(applyToJobs(db.url(), cancel), "Refused: This library has no way to stop a running job");
            QCOMPARE(dumpRows(db), before);
            return;
        }
        const auto listener = channel.isEmpty() ? nullptr : Background::client("listen", {db.url(), channel});
        QCOMPARE(applyToJobs(db.url(), cancel), "1 changed");
        QCOMPARE(db.number("SELECT count(*) n FROM " + stopped), 1);
        QS_CONTAINS(applyToJobs(db.url(), {"--undo"}), "A job that was stopped cannot go on");
        if (listener) {
            QVERIFY(listener->process().waitForFinished());
            QS_CONTAINS(listener->stop().out, notice);
        }
    }

    void acceptedFailuresLeaveTheVerdictUntilNewerOnesCome()
    {
        Database db;
        db.runFile("pg_boss_layout");
        db.run("TRUNCATE pgboss.job");
        addFailedJobs(db, 200);
        const QString before = dumpRows(db);
        const auto accept = [&](const QStringList& more) {
            return runQueuescope(QStringList{"jobs", db.url(), "--accept-failures"} + more).out;
        };
        Watch watch(db.url());
        const auto comesToSay = [&](const QString& text) {
            return watch.until([&] { return (watch.verdict().headline + watch.verdict().detail).contains(text); });
        };
        watch.awaitAlert("failure-spike");
        QS_CONTAINS(accept({}), "emails: 200");
        watch.poll();
        QVERIFY(!watch.openAlert("failure-spike")->isClearing);
        QS_CONTAINS(accept({"--apply"}), "No job was changed");
        QVERIFY(watch.until([&] { return !watch.openAlert("failure-spike"); }));
        QVERIFY2(!(watch.verdict().headline + watch.verdict().detail).contains("failed"),
                 qUtf8Printable(watch.verdict().headline));
        QCOMPARE(runQueuescope({"check", db.url(), "--for", "1s"}).code, 0);
        QCOMPARE(dumpRows(db), before);

        // Newer failures do not take the place of accepted ones that have gone.
        db.run("UPDATE pgboss.job SET created_on = now() - interval '1 day', completed_on = now() - interval '1 day';"
               "DELETE FROM pgboss.job WHERE (data ->> 'order')::int > 150");
        QVERIFY(watch.until([&] { return watch.queue("emails").failed.ifKnown() == 150; }));
        addFailedJobs(db, 3);
        QVERIFY(comesToSay("3 jobs have failed and not been retried in emails, beside 150 accepted as known"));
        QS_CONTAINS(accept({"--undo", "--apply"}), "emails: 150");
        QVERIFY(comesToSay("153 jobs have failed"));
    }
};

QS_SUITE(JobControlsTest)
#include "tst_JobControls.moc"
