#include "models/monitor/connector.h"
#include "tests/support/layouts.h"
#include "tests/support/suite.h"

/// Graphile Worker and delayed_job run their real clients. The others run layouts that were checked against their
/// sources.
class MoreSystemsTest : public QObject
{
    Q_OBJECT

private slots:
    void countsAdvisesAndAlerts_data()
    {
        QTest::addColumn<QString>("system");
        QTest::addColumn<QString>("dropIndex");
        QTest::addColumn<QString>("age");
        const auto row = [](const char* system, const char* dropIndex, const char* table, const QString& columns) {
            QString age;
            for (const QString& column : columns.split(' '))
                age += say("UPDATE %1 SET %2 = %2 - interval '40 min';", table, column);
            QTest::newRow(system) << system << dropIndex << age;
        };
        row("graphile-worker", "DROP INDEX graphile_worker.jobs_main_index", "graphile_worker._private_jobs",
            "run_at created_at");
        row("delayed-job", "DROP INDEX delayed_jobs_priority", "delayed_jobs", "run_at created_at");
        row("oban", "DROP INDEX oban_jobs_state_queue_priority_scheduled_at_id_index", "oban_jobs",
            "scheduled_at inserted_at");
        row("solid-queue", "DROP INDEX index_solid_queue_poll_by_queue", "solid_queue_ready_executions", "created_at");
        row("good-job", "DROP INDEX index_good_job_jobs_for_candidate_lookup", "good_jobs", "created_at scheduled_at");
        row("pgmq", "ALTER TABLE pgmq.q_emails DROP CONSTRAINT q_emails_pkey", "pgmq.q_emails", "vt");
        row("procrastinate", "DROP INDEX procrastinate_jobs_priority_idx_v1", "procrastinate_events", "at");
        row("que", "DROP INDEX que_poll_idx", "que_jobs", "run_at");
    }

    void countsAdvisesAndAlerts()
    {
        QFETCH(QString, system);
        QFETCH(QString, dropIndex);
        QFETCH(QString, age);
        Database db;
        const auto client = installWithJobs(db, system);
        Watch watch(db.url());
        QVERIFY(watch.until([&] { return watch.queue("emails").fetch.isKnown(); }));
        watch.during(2s);
        QCOMPARE(watch.blindSpots().remove("subtransaction counts: needs PostgreSQL 16 "), "");
        QCOMPARE(watch.queueNames(), QStringList{"emails"});
        const QueueStats queue = watch.queue("emails");
        QCOMPARE(queue.id.system, system);
        QCOMPARE(formatReading(queue.ready) + formatReading(queue.scheduled) + formatReading(queue.running) +
                     formatReading(queue.failed),
                 system == u"pgmq" ? "621–" : "6211");
        QVERIFY(queue.oldestReady.value() > 0s && queue.oldestReady.value() < 10min);
        QVERIFY(queue.fetch.isKnown() && !queue.fetch->isSlow());
        QVERIFY2(watch.alerts().empty(),
                 watch.alerts().empty() ? "" : qUtf8Printable(watch.alerts().front().finding.summary));

        const auto browse = [&](JobState state) {
            return searchJobs(watch.monitor().source(), configFrom().systems, {{queue.id.table, queue.id.name, state}})
                .jobs;
        };
        QCOMPARE(browse(JobState::Ready).size(), 6);
        QCOMPARE(browse(JobState::Running).size(), 1);
        if (system != u"pgmq" && system != u"procrastinate")
            QS_CONTAINS(browse(JobState::Failed).at(0).error, "mailbox full");

        db.run(age);
        db.run(dropIndex);
        const Alert behind = watch.awaitAlert("backlog-age");
        QVERIFY(watch.queue("emails").oldestReady.value() > 40min && watch.queue("emails").oldestReady.value() < 50min);
        QCOMPARE(db.run(behind.finding.sql).at(0).integer("ready"), 6);
        const Finished fix =
            runQueuescope({"fix", db.url(), watch.awaitAlert("fetch-index").finding.actions.at(0), "--apply"});
        QVERIFY2(fix.code == 0, qUtf8Printable(fix.out));
        QVERIFY(watch.until([&] { return !watch.openAlert("fetch-index"); }));
    }

    void solidQueueNamesItsDispatcherAndItsPauses()
    {
        Database db;
        installWithJobs(db, "solid-queue");
        db.run("UPDATE solid_queue_scheduled_executions SET scheduled_at = scheduled_at - interval '2 h';"
               "DELETE FROM solid_queue_ready_executions; INSERT INTO solid_queue_pauses VALUES (1, 'held', now())");
        Watch watch(db.url());
        QCOMPARE(watch.queueNames(), QStringList({"emails", "held"}));
        QCOMPARE(watch.queue("emails").ready.value(), 2);
        QVERIFY(watch.queue("held").paused && watch.queue("held").failed.isExact());
        QCOMPARE(watch.awaitAlert("backlog-age").causes.at(0).subject.name, "dispatcher");
    }

    void aLockThatHoldsEveryJobIsNamedInsteadOfTheWorkers_data()
    {
        QTest::addColumn<QString>("holder");
        QTest::addColumn<QString>("summary");
        QTest::newRow("running") << "UPDATE procrastinate_jobs SET lock = 'account-7' WHERE status = 'doing'"
                                 << "is held by running job";
        QTest::newRow("retry")
            << "UPDATE procrastinate_jobs SET lock = 'account-7', priority = 9 WHERE scheduled_at > now()"
            << "is held by scheduled job";
        QTest::newRow("graphile-worker") << ""
                                         << "is held by running job of ";
    }

    void aLockThatHoldsEveryJobIsNamedInsteadOfTheWorkers()
    {
        QFETCH(QString, holder);
        QFETCH(QString, summary);
        Database db;
        std::unique_ptr<Background> client;
        if (holder.isEmpty()) {
            client = Background::client("graphile-worker", {db.url(), "account-7"});
            db.run("UPDATE graphile_worker._private_jobs SET run_at = run_at - interval '10 min', "
                   "locked_at = locked_at - interval '10 min', created_at = created_at - interval '10 min'");
        } else {
            installWithJobs(db, "procrastinate");
            db.run("UPDATE procrastinate_events SET at = at - interval '10 min';"
                   "UPDATE procrastinate_jobs SET lock = 'account-7' WHERE status = 'todo' AND scheduled_at IS NULL;" +
                   holder);
        }
        Watch watch(db.url());
        QS_CONTAINS(watch.awaitAlert("head-of-line").finding.summary,
                    "6 ready jobs in emails cannot be fetched: key \"account-7\" " + summary);
        QCOMPARE(watch.awaitAlert("backlog-age").causes.at(0).rule, "head-of-line");
        QVERIFY(!watch.openAlert("consumer-stalled"));
    }

    void graphileWorkersRowSecurityIsNamedWithItsGrant()
    {
        Database db;
        const auto client = installWithJobs(db, "graphile-worker");
        db.run("CREATE ROLE graphile_reader LOGIN IN ROLE pg_monitor");
        Watch watch(db.urlFor("graphile_reader"));
        QCOMPARE(watch.verdict().health, Health::Unknown);
        QS_CONTAINS(watch.blindSpots(), "ALTER ROLE graphile_reader BYPASSRLS;");
        for (const BlindSpot& spot : watch.sample().blindSpots)
            db.run(spot.grant);
        QVERIFY(watch.until([&] {
            return watch.queueNames().contains("emails") && watch.queue("emails").ready.ifKnown().value_or(0) == 6;
        }));
    }

    void aLongHistoryLeavesTheCountsExact_data()
    {
        QTest::addColumn<QString>("system");
        QTest::addColumn<QString>("history");
        QTest::newRow("procrastinate")
            << "procrastinate"
            << "procrastinate_jobs (queue_name, task_name, status, args) SELECT 'emails', 'mail', 'succeeded', filler";
        QTest::newRow("oban") << "oban"
                              << "oban_jobs (queue, state, worker) SELECT 'emails', 'completed', filler";
        QTest::newRow("good-job") << "good-job"
                                  << "good_jobs (queue_name, created_at, updated_at, finished_at, serialized_params) "
                                     "SELECT 'emails', '2020-01-01', now(), '2020-01-01', filler";
        QTest::newRow("que")
            << "que"
            << "que_jobs (queue, job_schema_version, finished_at, job_class) SELECT 'emails', 2, now(), filler";
    }

    void aLongHistoryLeavesTheCountsExact()
    {
        QFETCH(QString, system);
        QFETCH(QString, history);
        Database db;
        installWithJobs(db, system);
        db.run(
            say("INSERT INTO %1 FROM generate_series(1, 55000), to_jsonb(repeat('x', 1700)) filler; ANALYZE", history));
        const Watch watch(db.url());
        const QueueStats queue = watch.queue("emails");
        QCOMPARE(formatReading(queue.ready) + formatReading(queue.scheduled) + formatReading(queue.running), "621");
        QVERIFY(queue.oldestReady.isExact() && queue.oldestReady.value() < 10min);
    }
};

QS_SUITE(MoreSystemsTest)
#include "tst_MoreSystems.moc"
