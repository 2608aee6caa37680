#include "models/figures/clock.h"
#include "models/stores/pacedquery.h"
#include "tests/support/skipahead.h"
#include "tests/support/suite.h"

/// Sessions that hold something up, each told from the harmless one that looks like it.
class HoldersTest : public QObject
{
    Q_OBJECT

    static QString churnOf(int jobs)
    {
        return say("INSERT INTO fedify_message_v2 (message) SELECT '1' FROM generate_series(1, %1);"
                   "DELETE FROM fedify_message_v2 WHERE delay = '0 s';",
                   jobs);
    }

    static QString notices(int megabytes)
    {
        return say("SELECT count(pg_notify('jobs', n || repeat('x', 7000))) FROM generate_series(1, %1 * 128) n",
                   megabytes);
    }

private slots:
    void aListenerThatStopsReading_data() { addOldestAndNewestRows(); }
    void aListenerThatStopsReading()
    {
        QFETCH(int, major);
        Database db(major);
        db.runFile("fedify_layout");
        const int pid = db.hold("frozen worker", "LISTEN jobs");
        Watch watch(db.url());
        outlastHolds(watch);
        QVERIFY(!watch.openAlert("notify-queue"));

        db.run(notices(32));
        db.waitUntil("EXISTS (SELECT FROM pg_stat_activity WHERE wait_event = 'ClientWrite')");
        db.runAndFlush(churnOf(20'000));
        const Alert queue = shownAlert(watch, db, "notify-queue");
        QS_CONTAINS(queue.finding.summary, "whose client has stopped reading");
        QCOMPARE(queue.finding.actions, QStringList{say("terminate-session:%1", pid)});
        const Alert horizon = watch.awaitAlert("horizon-held");
        QS_CONTAINS(horizon.finding.summary, say("a listener that has stopped reading, pid %1", pid));
        QS_CONTAINS(horizon.finding.nextStep, "has no transaction to commit");

        QCOMPARE(runQueuescope({"fix", db.url(), queue.finding.actions.front(), "--apply"}).code, 0);
        outlastHolds(watch);
        QVERIFY(watch.until([&] { return !watch.openAlert("notify-queue"); }));
    }

    void aListenerInATransactionFillsTheNotifyQueue()
    {
        QS_NEEDS_POSTGRES(17);
        const auto server = startServer({"max_notify_queue_pages=256"});
        Database db(*server);
        db.runFile("fedify_layout");
        db.hold("report", "BEGIN");
        db.run(notices(1));
        Watch watch(db.url());
        outlastHolds(watch);
        QVERIFY(!watch.openAlert("notify-queue"));
        db.dismiss("report");

        const int pid = db.hold("worker", "LISTEN jobs; COMMIT; BEGIN");
        db.run(notices(1));
        QVERIFY(watch.until(
            [&] { return watch.sample().session(pid) && watch.sample().session(pid)->transactionAge > 3s; }));
        const Alert alert = shownAlert(watch, db, "notify-queue");
        QS_CONTAINS(alert.finding.summary, say("probably held by pid %1 (worker", pid));
        QCOMPARE(factOf(alert, "limit").json.toInt(), 2 << 20);
        QVERIFY(alert.finding.actions.isEmpty());
    }

    void commitsQueueBehindNotifysLock()
    {
        const auto server =
            startServer({"synchronous_standby_names=gone", "synchronous_commit=local"}, installedServers().firstKey());
        Database db(*server);
        db.runFile("fedify_layout");
        const QString enqueue = "INSERT INTO fedify_message_v2 (message, delay) VALUES ('1', '1 day'); NOTIFY jobs";
        for (int i = 0; i < 3; ++i)
            db.repeat("api", enqueue, 20ms);
        Watch watch(db.url());
        outlastHolds(watch);
        QVERIFY(!watch.openAlert("notify-lock"));

        db.repeat("payments", "SET synchronous_commit = on;" + enqueue, 1h);
        db.waitUntil("(SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'object' AND query_start < now() - "
                     "interval '2 s') = 3");
        const Alert alert = shownAlert(watch, db, "notify-lock");
        QS_CONTAINS(alert.finding.summary, "3 sessions wait to commit");
        QCOMPARE(factOf(alert, "application").text, "payments");
        QS_CONTAINS(alert.finding.nextStep, "synchronous standby");
        QVERIFY(!watch.openAlert("lock-blocked"));
    }

    void aBackupIsANoteUntilTheFetchSuffers_data()
    {
        QTest::addColumn<int>("jobs");
        QTest::newRow("small") << 0;
        QTest::newRow("large") << 60'000;
    }

    void aBackupIsANoteUntilTheFetchSuffers()
    {
        QFETCH(int, jobs);
        Database db;
        db.runFile("pg_boss_layout");
        const QString finished =
            "INSERT INTO pgboss.job (name, state) SELECT 'emails', 'completed' FROM generate_series(1, %1);";
        db.runAndFlush(finished.arg(jobs) +
                       "CREATE TABLE filler AS SELECT repeat('x', 100) FROM generate_series(1, 120000)");
        // Nothing reads its output, so it stays in the middle of a COPY.
        QProcess reader;
        QProcess backup;
        backup.setStandardOutputProcess(&reader);
        backup.start(installedServers().last() + "/pg_dump", {db.url()});
        reader.start("sleep", {"900"});
        const auto endBackup = qScopeGuard([&] {
            for (QProcess* process : {&backup, &reader}) {
                process->kill();
                process->waitForFinished();
            }
        });
        db.waitUntil("EXISTS (SELECT FROM pg_stat_activity WHERE application_name = 'pg_dump' AND datname = "
                     "current_database() AND wait_event = 'ClientWrite')");
        db.runAndFlush(finished.arg(20'000) + "DELETE FROM pgboss.job WHERE state = 'completed'");
        Watch watch(db.url());
        const Alert note = shownAlert(watch, db, "horizon-held");
        QS_CONTAINS(note.finding.summary, "held back by a backup, pid");
        QVERIFY(note.finding.actions.isEmpty());
        outlastHolds(watch);
        QCOMPARE(watch.warnings(), "");
        QCOMPARE(watch.verdict().health, Health::Healthy);

        addBossJobs(db, "emails", 60'000, 20min);
        db.runAndFlush("DELETE FROM pgboss.job WHERE name = 'emails'");
        addBossJobs(db, "emails", 200, 10min);
        db.runAndFlush("ANALYZE pgboss.job");
        outlastHolds(watch);
        QVERIFY2(watch.until([&] { return watch.awaitAlert("horizon-held").finding.severity > Severity::Info; }, 1min),
                 qPrintable(watch.warnings()));
        const Alert warning = watch.awaitAlert("horizon-held");
        QVERIFY(warning.finding.nextStep.startsWith("Let the backup finish") && warning.finding.actions.isEmpty());
    }

    void aMigrationBehindABackupIsTheOneToCancel()
    {
        Database db;
        db.runFile("fedify_layout");
        db.hold("pg_dump", "BEGIN; LOCK fedify_message_v2 IN ACCESS SHARE MODE");
        db.repeat("migration", "ALTER TABLE fedify_message_v2 ADD IF NOT EXISTS n int", 1h);
        db.waitUntil("EXISTS (SELECT FROM pg_locks WHERE NOT granted AND relation = 'fedify_message_v2'::regclass)");
        Watch watch(db.url());
        const qint64 migration = db.number(
            "SELECT pid n FROM pg_stat_activity WHERE application_name = 'migration' AND datname = current_database()");
        QCOMPARE(shownAlert(watch, db, "lock-blocked").finding.actions, QStringList{say("cancel-query:%1", migration)});
        db.dismiss("pg_dump");
    }

    void anIndexIsInvalidOnlyOnceItsBuildHasEnded_data() { addOldestAndNewestRows(); }
    void anIndexIsInvalidOnlyOnceItsBuildHasEnded()
    {
        QFETCH(int, major);
        Database db(major);
        db.runFile("pg_boss_layout");
        const QString role = "plain_" + db.url().section('/', -1);
        db.run(say("CREATE ROLE %1 LOGIN", role));
        const auto start = [&](const QString& statement) {
            db.enter("migration", [statement](PgConnection& connection, const std::stop_token& stop) {
                attempt([&] { return connection.execute({statement}); });
                sleepUnlessStopped(stop, 1h);
            });
            db.waitUntil("EXISTS (SELECT FROM pg_locks WHERE locktype = 'virtualxid' AND NOT granted)");
        };
        const auto cancel = [&] {
            db.run("SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE application_name = 'migration'");
            db.waitUntil(
                "NOT EXISTS (SELECT FROM pg_stat_activity WHERE application_name = 'migration' AND state = 'active')");
        };
        db.hold("reporting", "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT FROM pgboss.job");
        Watch watch(db.url());
        Watch withoutMonitor(db.urlFor(role));
        for (const char* statement : {"REINDEX INDEX CONCURRENTLY pgboss.job_common_i11",
                                      "DROP INDEX CONCURRENTLY pgboss.job_common_i11_ccnew"}) {
            start(statement);
            for (const QString& url : {db.url(), db.urlFor(role)}) {
                const Watch meanwhile(url, {}, 0s);
                QCOMPARE(meanwhile.sample().health().invalidIndexes->size(), 1U);
                QVERIFY2(!meanwhile.openAlert("invalid-index"), statement);
            }
            cancel();
        }
        for (Watch* each : {&watch, &withoutMonitor}) {
            const Alert alert = shownAlert(*each, db, "invalid-index");
            QCOMPARE(alert.finding.summary, "index pgboss.job_common_i11_ccnew is INVALID");
            QCOMPARE(alert.finding.actions, QStringList{"drop-invalid-indexes:pgboss.job"});
        }
    }
};

QS_SUITE(HoldersTest)
#include "tst_Holders.moc"
