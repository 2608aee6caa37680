#include "models/explain/terms.h"
#include "models/explain/timespent.h"
#include "models/notices/incidenttracker.h"
#include "models/polling/budget.h"
#include "tests/support/otherstores.h"
#include "tests/support/scriptedwatch.h"
#include "tests/support/suite.h"

#include <QJsonDocument>
#include <QRandomGenerator>

#include <thread>

/// The parts of an explanation. The suite Lab grades the whole.
class ExplainTest : public QObject
{
    Q_OBJECT

    static void installRiver(Database& db, bool isLarge)
    {
        db.runFile("river_layout");
        db.run(say(
            "INSERT INTO river_job (id, state, created_at, finalized_at, kind) SELECT id, 'completed', now() - "
            "interval '3 h', now() - interval '3 h', repeat('x', 1880) FROM generate_series(1000001, %1) id; ANALYZE",
            isLarge ? 1055000 : 1000100));
    }

    static void finishJobs(Database& db, const QString& kind, const QString& state, int jobs)
    {
        db.runAndFlush(say("INSERT INTO river_job (queue, kind, state, attempt, attempted_at, finalized_at, errors) "
                           "SELECT 'orders', '%1', '%2', 1, now(), now(), "
                           "CASE WHEN '%2' = 'discarded' THEN ARRAY[jsonb_build_object('error', 'no codec for file ' "
                           "|| n)] END FROM generate_series(1, %3) n",
                           kind, state, jobs));
    }

private slots:
    void theTermsAddUpAndTheOneThatMovedLeads()
    {
        for (int seed = 0; seed < 400; ++seed) {
            QRandomGenerator random(seed);
            const double rate = 5 + random.bounded(500.0);
            const double runTime = 0.1 + random.bounded(2.0);
            const double factor = 3 + random.bounded(10.0);
            const Flow before{rate, rate, rate * runTime};
            const auto moved = static_cast<Term>(seed % 5);
            Flow now = before;
            now.arrivals *= moved == Term::Arrivals ? factor : 1;
            now.runs /= moved == Term::Arrivals || moved == Term::UsefulShare ? 1 : factor;
            now.busy /= moved == Term::Slots || moved == Term::FetchTime ? factor : 1;
            now.fetching = moved == Term::FetchTime ? before.busy - now.busy : 0;
            now.useful /= moved == Term::UsefulShare ? factor : 1;
            const double unexplained = random.bounded(0.4);

            const auto terms = splitGrowth(before, now, (now.arrivals - now.runs * now.useful) / (1 - unexplained));
            QVERIFY2(terms.front().term == moved && terms.front().hasMoved(), qPrintable(QString::number(seed)));
            QVERIFY(std::abs(terms.front().share - (1 - unexplained)) < 1e-6);
            double sum = 0;
            for (const TermChange& term : terms)
                sum += term.share;
            QVERIFY(std::abs(sum - 1) < 1e-6);
        }
    }

    void thinningKeepsTheMeanOfTheSessions()
    {
        QRandomGenerator random(1);
        ActivityLog log;
        double sessions = 0;
        int samples = 0;
        for (int second = 0; second < 1800; second += 2) {
            const SessionActivity activity{random.bounded(1, 9),
                                           {{.statement = "SELECT ?", .sessions = random.bounded(20.0)}}};
            log.add(Instant(Seconds(second)), activity);
            sessions += activity.work.front().sessions * activity.samples;
            samples += activity.samples;
        }
        const SessionActivity all = log.over({Instant(), Instant(1h)});
        QCOMPARE(all.samples, samples);
        QVERIFY(std::abs(all.work.front().sessions - sessions / samples) < 1e-6);
    }

    void aDetailOfALaterRoundIsNotStarved()
    {
        Budget budget;
        Seconds now = 1h;
        double waited = 0;
        for (int poll = 0; poll < 200; ++poll) {
            budget.advance(now += 2s, 0.01);
            for (const auto& each : budget.admit({{Purpose::Vital, 1ms}, {Purpose::Detail, 30ms, 1}}))
                budget.settle(each, each.expected);
            const auto late = budget.admit({{Purpose::Detail, 5ms, waited + 1}});
            waited = late.empty() ? waited + 2 : 0;
            QVERIFY(waited <= 20);
        }
    }

    void aWorkerThatPollsSeldomIsNoIncident()
    {
        ScriptedWatch watch;
        watch.run(6min, [](double second) {
            const double waited = std::fmod(second, 24);
            return TrueQueue{waited * 3, waited, 3, waited < 10 ? 7.2 : 0};
        });
        QVERIFY(std::ranges::none_of(watch.json()["alerts"].toArray(),
                                     [](const QJsonValue& alert) { return alert["severity"] != "info"; }));
    }

    void aCauseThatIsFoundLateSendsOneUpdate()
    {
        IncidentTracker tracker;
        QStringList sent;
        for (int second = 0; second < 120; ++second) {
            // The cause comes and goes.
            const bool hasCause = second >= 30 && second % 20 < 15;
            const Trouble trouble{
                .members = {"backlog"}, .summary = hasCause ? "cause" : "symptom", .hasCause = hasCause};
            tracker.track({"db", "db", {trouble}, Instant(Seconds(1000 + second))}, 10s);
            tracker = IncidentTracker::fromJson(tracker.toJson());
            QCOMPARE(tracker.incidents.size(), 1);
            TrackedIncident& incident = tracker.incidents.front();
            if (const NoticeStage what = incident.nextFor("channel", false); what != NoticeStage::Nothing) {
                incident.noteSent("channel", what, incident.trouble.hasCause);
                sent << incident.trouble.summary;
            }
        }
        QCOMPARE(sent, QStringList({"symptom", "cause"}));
    }

    void aRareKindThatAlwaysFailsIsFound_data()
    {
        QTest::addColumn<bool>("isLarge");
        QTest::newRow("small") << false;
        QTest::newRow("large") << true;
    }

    void aRareKindThatAlwaysFailsIsFound()
    {
        QFETCH(bool, isLarge);
        Database db;
        installRiver(db, isLarge);
        Watch watch(db.url(), {}, std::nullopt);
        // The budget has a large table's finished jobs read only every few minutes.
        const auto finishUntil = [&](const QString& kind, int completed, const std::function<bool()>& condition) {
            return watch.until([&] {
                finishJobs(db, kind, "completed", completed);
                finishJobs(db, kind, "discarded", 1);
                watch.clock().advance(20s);
                return condition();
            });
        };
        QVERIFY(finishUntil("mail", 60, [&] {
            return !watch.sample().queues.empty() &&
                   watch.history().outcomes().of(watch.queue("orders").id).value("mail").failed >= 6;
        }));
        QCOMPARE(watch.warnings(), "");
        QVERIFY(finishUntil("transcode", 0, [&] { return watch.openAlert("jobs-hurt") != nullptr; }));
        const Alert alert = watch.awaitAlert("jobs-hurt");
        QS_CONTAINS(alert.finding.summary, "transcode jobs of orders failed");
        QVERIFY(!db.run(alert.finding.sql).empty());

        db.hold("migration", "BEGIN; LOCK river_job");
        for (int turn = 0; turn < 8; ++turn) {
            watch.clock().advance(1min);
            watch.poll();
        }
        QVERIFY(watch.openAlert("jobs-hurt"));
    }

    void deletedJobsAreToldFromFinishedOnes()
    {
        Database db;
        installRiver(db, false);
        db.runAndFlush("INSERT INTO river_job (queue, state, scheduled_at) SELECT unnest(ARRAY['orders', 'mail']), "
                       "'scheduled', now() + interval '1 h' FROM generate_series(1, 300)");
        Watch watch(db.url(), {}, std::nullopt);
        watch.during(12s);
        db.runAndFlush("DELETE FROM river_job WHERE queue = 'orders';"
                       "UPDATE river_job SET state = 'completed', attempt = 1, scheduled_at = now(), attempted_at = "
                       "now(), finalized_at = now() WHERE queue = 'mail'");
        QS_CONTAINS(watch.awaitAlert("jobs-hurt").finding.summary,
                    "300 waiting jobs of orders were deleted without having run");
        QVERIFY2(!watch.warnings().contains("of mail"), qPrintable(watch.warnings()));
    }

    void slowEnqueuesAreToldFromABulkLoad_data() { aRareKindThatAlwaysFailsIsFound_data(); }

    void slowEnqueuesAreToldFromABulkLoad()
    {
        QFETCH(bool, isLarge);
        Database db;
        installRiver(db, isLarge);
        const QString enqueue =
            "INSERT INTO river_job (state, scheduled_at) SELECT 'scheduled', now() + interval '1 h'";
        db.repeat("loader", enqueue + " FROM pg_sleep(600)", 1h);
        db.repeat("api", enqueue, 200ms);
        Watch watch(db.url());
        watch.during(12s);
        QCOMPARE(watch.warnings(), "");
        db.run("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'loader' AND datname = "
               "current_database()");
        db.dismiss("loader");
        for (int i = 0; i < 3; ++i)
            db.repeat("shop", enqueue + " FROM pg_sleep(1.5)", 1ms);
        QS_CONTAINS(watch.awaitAlert("jobs-hurt").finding.summary, "each enqueue of shop into public.river_job");
    }

    void aCronRowOfDelayedJobIsNoRetryStorm()
    {
        Database db;
        db.run(readFile(sourcePath("tests/layouts/delayed-job.sql")));
        db.run(
            "INSERT INTO delayed_jobs (handler, attempts, run_at) VALUES ('cron', 129600, now() + interval '1 day')");
        Watch watch(db.url(), {}, 0s);
        QVERIFY(watch.until([&] { return watch.sample().queues.at(0).attempts.isKnown(); }));
        watch.poll();
        QCOMPARE(watch.warnings(), "");
        db.runAndFlush("UPDATE delayed_jobs SET last_error = 'boom'");
        QS_CONTAINS(watch.awaitAlert("retry-storm").finding.summary, "129,600");
    }

    void theServersStatisticsTimeTheWorkersOwnFetch_data()
    {
        QTest::addColumn<bool>("isMySql");
        QTest::newRow("postgres") << false;
        QTest::newRow("mysql") << true;
    }

    void theServersStatisticsTimeTheWorkersOwnFetch()
    {
        QFETCH(bool, isMySql);
        const char* const fetch =
            "SELECT id FROM oban_jobs WHERE %1 AND state = 'available' ORDER BY id LIMIT 1 FOR UPDATE";
        const auto expectTimed = [](const QString& url) {
            Watch watch(url);
            const auto timed = [&] { return realFetchOf(watch.sample(), watch.sample().tables.at(0).name); };
            QVERIFY(watch.until([&] {
                watch.clock().advance(15s);
                return timed().has_value();
            }));
            const StatementCost cost = timed().value_or(StatementCost());
            QVERIFY(cost.callTime >= 50ms && !cost.statement.contains("available"));
            QCOMPARE(watch.sample().activity->statements.size(), 1U);
        };
        const QString enqueue = "INSERT INTO oban_jobs (worker) VALUES ('Mail')";
        if (isMySql) {
            AnyStore store("mysql", {"--performance-schema=ON"});
            store.runScript(readFile(sourcePath("tests/layouts/oban-mysql.sql")));
            store.query(enqueue);
            const std::jthread worker([&](const std::stop_token& stop) {
                while (!stop.stop_requested())
                    store.query(say(fetch, "sleep(0.05) = 0"));
            });
            return expectTimed(store.url());
        }
        const auto server = startServer({"shared_preload_libraries=pg_stat_statements"});
        Database db(*server);
        db.run("CREATE EXTENSION pg_stat_statements;" + readFile(sourcePath("tests/layouts/oban.sql")));
        db.run(enqueue);
        db.repeat("worker", say(fetch, "pg_sleep(0.05)::text = ''"), 10ms);
        expectTimed(db.url());
    }

    void aProducerIsNotBlamedAfterATableLock()
    {
        Database db;
        db.runFile("fedify_layout");
        db.repeat("api", "INSERT INTO fedify_message_v2 (message) VALUES ('1')", 100ms);
        for (const char* worker : {"worker-1", "worker-2"})
            db.repeat(worker,
                      "DELETE FROM fedify_message_v2 WHERE id IN (SELECT id FROM fedify_message_v2 ORDER BY created "
                      "LIMIT 5 FOR UPDATE SKIP LOCKED) RETURNING id",
                      100ms);
        Watch watch(db.url());
        watch.during(3s);
        db.hold("migration", "BEGIN; LOCK fedify_message_v2");
        watch.awaitAlert("lock-blocked");
        watch.clock().advance(1min);
        watch.poll();
        db.dismiss("migration");
        watch.during(8s);
        QVERIFY2(!watch.warnings().contains("consumer-lost"), qPrintable(watch.warnings()));
    }

    void aFieldsValueLeavesOnlyIfItIsListed()
    {
        Database db;
        installRiver(db, false);
        db.run("INSERT INTO river_job (queue, args, scheduled_at, created_at) SELECT 'orders', "
               "jsonb_build_object('tenant', CASE WHEN n % 10 > 0 THEN 'acme' ELSE 't' || n END), "
               "now() - interval '20 min', now() - interval '20 min' FROM generate_series(1, 150) n");
        for (const bool isListed : {false, true}) {
            const QTemporaryDir folder;
            writeFile(folder.filePath("c.toml"), say("[[source]]\nname = 'shop'\nurl = '%1'\n%2", db.url(),
                                                     isListed ? "group_by = ['tenant']" : "")
                                                     .toUtf8());
            const Finished check = runQueuescope(
                {"check", "shop", "--config", folder.filePath("c.toml"), "--format", "json", "--for", "6s"});
            const QString findings = QJsonDocument(check.source()["alerts"][0]["findings"].toArray()).toJson();
            QS_CONTAINS(findings, isListed ? "90% of the waiting jobs have `tenant` = acme"
                                           : "90% of the waiting jobs have one value of `tenant`");
            QCOMPARE(check.out.contains("acme"), isListed);
            runQueuescope({"report", "shop", "--config", folder.filePath("c.toml"), "--out", folder.filePath("r.html"),
                           "--for", "6s"});
            const QString report = readFile(folder.filePath("r.html"));
            QS_CONTAINS(report, "90% of the waiting jobs have");
            QCOMPARE(report.contains("acme"), isListed);
        }
    }
};

QS_SUITE(ExplainTest)
#include "tst_Explain.moc"
