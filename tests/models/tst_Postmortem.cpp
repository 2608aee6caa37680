#include "models/presenters/chartdata.h"
#include "models/presenters/incidentsummary.h"
#include "tests/support/manytables.h"
#include "tests/support/skipahead.h"
#include "tests/support/suite.h"
#include "tests/support/windowdriver.h"

class PostmortemTest : public QObject
{
    Q_OBJECT

    static void failJobs(Database& db, int jobs)
    {
        db.run(say("INSERT INTO pgboss.job (name, state, started_on, completed_on, output) SELECT 'thumbnails', "
                   "'failed', now(), now(), jsonb_build_object('message', 'timeout') FROM generate_series(1, %1)",
                   jobs));
    }

private slots:
    void anOutageKeepsItsPeakAndTotalAndLeadsTheSummary()
    {
        Database db;
        db.runFile("pg_boss_layout");
        // A critical alert that hurts few jobs.
        addBossJobs(db, "emails", 5, 1h);
        Watch watch(db.url());
        const Instant began = watch.sample().at;
        watch.awaitAlert("backlog-age");
        failJobs(db, 40);
        watch.awaitAlert("failure-spike");
        failJobs(db, 2000);
        QVERIFY(watch.until([&] { return watch.queue("thumbnails").failed.ifKnown() == 2040; }));
        failJobs(db, 8);
        QVERIFY(watch.until([&] { return watch.queue("thumbnails").failed.ifKnown() == 2048; }));

        db.run("UPDATE pgboss.job SET completed_on = now() - interval '2 min' WHERE state = 'failed'");
        QVERIFY(watch.until([&] {
            watch.clock().advance(4s);
            return !watch.openAlert("failure-spike");
        }));
        const IncidentSummary summary(watch.monitor(), {began, watch.monitor().now()});
        QS_CONTAINS(summary.incidents.at(0).alerts.at(0).firstSummary, "40 jobs of thumbnails failed");
        QS_CONTAINS(summary.incidents.at(0).headline, "2,04");
        QS_CONTAINS(summary.toMarkdown(), "**Impact:** `2,048 jobs failed.`");
        QS_CONTAINS(summary.toMarkdown(), "No action was run");
        QCOMPARE(summary.incidents.at(0).queue.value_or(QueueId()).name, "thumbnails");

        db.run("DELETE FROM pgboss.job WHERE name = 'emails'");
        QVERIFY(watch.until([&] {
            watch.clock().advance(4s);
            return watch.verdict().health < Health::Warning;
        }));
        QCOMPARE(watch.verdict().headline,
                 "No warning now, but 2,048 jobs have failed and not been retried in thumbnails");
        QCOMPARE(watch.verdict().health, Health::Info);
    }

    void anIncidentTellsOnlyOfItsOwnActions()
    {
        Database db;
        db.runFile("river_layout");
        db.run("INSERT INTO river_queue (name) VALUES ('mail');"
               "INSERT INTO river_job (queue, created_at, scheduled_at) SELECT 'orders', now() - interval '10 min', "
               "now() - interval '10 min' FROM generate_series(1, 40);"
               "INSERT INTO river_job (queue, scheduled_at) VALUES ('mail', now() + interval '1 h')");
        const Instant began = clockNow();
        const auto fix = [&](const char* action) { return runQueuescope({"fix", db.url(), action, "--apply"}).code; };
        QCOMPARE(fix("pause-queue:orders"), 0);
        WindowDriver ui(db.url());
        SourceView& monitor = *ui.fleet.monitors().at(0);
        QTRY_VERIFY_WITH_TIMEOUT(
            !monitor.alerts().empty() && monitor.alerts().front().finding.summary.contains("is paused"), 30'000);
        QCOMPARE(fix("tune-autovacuum"), 0);
        QCOMPARE(runQueuescope({"jobs", db.url(), "--queue", "mail", "--delete", "--apply"}).code, 0);
        QCOMPARE(runQueuescope({"jobs", db.url(), "--queue", "orders", "--id", "1", "--delete", "--apply"}).code, 0);
        QTRY_VERIFY_WITH_TIMEOUT(monitor.journal().valueOr({}).size() == 4 &&
                                     monitor.journal()->back().result.status == Result::Done,
                                 30'000);

        const TimeRange range{began, clockNow()};
        const IncidentSummary summary(monitor, range);
        const IncidentStory& story = summary.incidents.at(0);
        QS_CONTAINS(story.chain.cause, "It was paused from Queuescope at");
        QCOMPARE(story.actions.size(), 1U);
        QS_CONTAINS(story.actions.at(0).summary, "orders");
        QCOMPARE(summary.otherActions.size(), 2U);

        QStringList drawn;
        for (const Marker& marker : ChartData{{&monitor, story.queue}}.actionsWithin(range))
            drawn << marker.label;
        QCOMPARE(drawn, QStringList({"pause-queue", "tune-autovacuum", "delete-jobs"}));
    }

    void aMarkerReachesServeAndItsReport()
    {
        Database db;
        db.runFile("pg_boss_layout");
        Background served(programPath(), {"serve", db.url(), "--interval", "200ms", "--listen", "0"});
        QTRY_VERIFY_WITH_TIMEOUT(httpGet(served.firstLine()).contains("queuescope_queue_jobs"), 30'000);
        QCOMPARE(runQueuescope({"mark", db.url(), "deploy <b>v42</b>"}).code, 0);
        failJobs(db, 300);
        QTRY_VERIFY_WITH_TIMEOUT(recordedReport(db.url()).contains("failure-spike"), 60'000);
        served.stop();

        const QTemporaryDir files;
        QCOMPARE(runQueuescope({"report", db.url(), "--last", "1h", "--out", files.filePath("r.html")}).err, "");
        const QString report = readFile(files.filePath("r.html"));
        QS_CONTAINS(report, "after the marker &quot;deploy &lt;b&gt;v42&lt;/b&gt;&quot;.");
        QS_CONTAINS(report, "300 jobs failed.");
        QCOMPARE(runQueuescope({"mark", db.url()}).code, 3);
        QCOMPARE(runQueuescope({"mark", db.url(), QString(201, 'x')}).code, 3);
    }

    void aNewSchemaAndANewWorkerVersionMarkThemselves()
    {
        Database db;
        runClient("pg-boss", {"12.40", db.url(), "failOrders", "1"});
        const auto workers = Background::client("pg-boss", {"12.40", db.url(), "work", "mail"});
        db.run("UPDATE pgboss.instance SET version = '12.39.0', workers = "
               "jsonb_build_array(jsonb_build_object('queue', 'mail'))");
        Watch watch(db.url());
        const auto marks = [&] {
            QStringList labels;
            for (const Marker& marker : watch.monitor().marks())
                labels << marker.label;
            return labels.join("; ");
        };
        outlastHolds(watch);
        QCOMPARE(marks(), "");
        db.run("UPDATE pgboss.instance SET version = '12.41.0'; ALTER TABLE pgboss.job ADD note text");
        watch.until([&] { return watch.monitor().marks().size() >= 2; }, 1min);
        QS_CONTAINS(marks(), "the columns of pgboss.job changed");
        QS_CONTAINS(marks(), "a worker with pg-boss 12.41.0 started");
    }

    void queuesOfOneNameAreToldApartByTheirSchema()
    {
        Database db;
        createBossSchemas(db, 2);
        db.run("INSERT INTO boss2.job (name, created_on, start_after) VALUES ('emails', now() - interval '10 min', "
               "now() - interval '10 min')");
        Watch watch(db.url());
        QS_CONTAINS(watch.awaitAlert("backlog-age").finding.summary, "behind (boss2.emails)");
        Watch patient(db.url(), "[rules.backlog-age.queue.'boss2.emails']\nwarning = '1h'");
        outlastHolds(patient);
        QVERIFY(!patient.openAlert("backlog-age"));
    }
};

QS_SUITE(PostmortemTest)
#include "tst_Postmortem.moc"
