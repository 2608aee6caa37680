#include "models/history/storedtimes.h"
#include "models/presenters/kindtable.h"
#include "tests/support/skipahead.h"
#include "tests/support/suite.h"

#include <random>

class JobTimesTest : public QObject
{
    Q_OBJECT

    static constexpr auto target = "[rules.wait-target.queue.orders]\ntarget = '99% within 30s'\n";

    static void addSizeRows()
    {
        QTest::addColumn<int>("major");
        QTest::addColumn<bool>("isLarge");
        QTest::newRow("small") << newestMajor() << false;
        for (const int major : std::set{installedServers().firstKey(), newestMajor()})
            QTest::addRow("large, pg%d", major) << major << true;
    }

    /// Wide rows, so that few make a table that is too large to scan.
    static void addOldJobs(Database& db, int jobs)
    {
        db.run(say("INSERT INTO river_job (queue, kind, state, args, created_at, scheduled_at, attempted_at, "
                   "finalized_at) SELECT 'orders', 'charge', 'completed', to_jsonb(repeat('x', 1500)), t, t, t + "
                   "interval '20 min', t + interval '40 min' FROM generate_series(1, %1), "
                   "LATERAL (SELECT now() - interval '2 h' AS t) old",
                   jobs));
    }

    /// They end in the last three minutes. `wait` is SQL for seconds, and may use n.
    static void addRecentJobs(Database& db, int jobs, const QString& wait)
    {
        db.run(
            say("INSERT INTO river_job (queue, kind, state, attempt, created_at, scheduled_at, attempted_at, "
                "finalized_at) SELECT 'orders', CASE WHEN n % 3 = 0 THEN 'ship' ELSE 'charge' END, 'completed', 1, "
                "started - waited, started - waited, started, started + ran FROM (SELECT n, now() - interval '3 min' "
                "+ n * interval '2 min' / %1 AS started, (%2) * interval '1 s' AS waited, (0.05 + n % 3) * "
                "exp(random()) * interval '1 s' AS ran FROM generate_series(1, %1) n) jobs",
                jobs, wait));
    }

    static void install(Database& db, bool isLarge)
    {
        db.runFile("river_layout");
        addOldJobs(db, isLarge ? 70'000 : 100);
    }

private slots:
    void mergedHistogramsKeepEveryPercentile()
    {
        std::mt19937 random(15);
        for (int round = 0; round < 100; ++round) {
            std::lognormal_distribution<double> spans(round % 9 - 3, 0.1 + round % 4);
            std::vector<double> values;
            std::array<Histogram, 3> parts;
            for (int i = 0; i <= round * 7; ++i)
                parts.at(random() % 3).add(Histogram::bucketOf(Seconds(values.emplace_back(spans(random)))), 1);
            parts[0].merge(parts[1]);
            parts[0].merge(parts[2]);
            std::ranges::sort(values);
            for (const auto& entry : reportedPercentiles) {
                const auto rank = std::ceil(entry.second * static_cast<double>(values.size()) - 1e-6);
                const double exact = values.at(static_cast<size_t>(rank) - 1);
                const double found = parts[0].percentile(entry.second).value_or(-1s).count();
                QVERIFY(std::abs(found - exact) <= std::max(exact * 0.025, 0.001));
            }
        }
        QVERIFY(!Histogram().percentile(0.5) && !Histogram().shareWithin(1s));
    }

    void percentilesMatchSql_data() { addSizeRows(); }

    void percentilesMatchSql()
    {
        QFETCH(int, major);
        QFETCH(bool, isLarge);
        Database db(major);
        install(db, isLarge);
        // On the large table they do not all lie at its end.
        addRecentJobs(db, 60'000, "exp(random() * 4)");
        addOldJobs(db, isLarge ? 2000 : 0);
        Watch watch(db.url());
        QVERIFY(watch.until([&] { return watch.queue("orders").times.isKnown(); }));
        const QueueTimes times = watch.queue("orders").times.value();
        QCOMPARE(watch.queue("orders").times.isExact(), !isLarge);
        for (const auto& entry : reportedPercentiles) {
            const auto compare = [&](const Histogram& found, const char* span, const char* where) {
                const double exact =
                    db.run(say("SELECT percentile_cont(%1) WITHIN GROUP (ORDER BY extract(epoch FROM %2)) AS s FROM "
                               "river_job WHERE finalized_at > now() - interval '5 min' AND %3",
                               entry.second, span, where))[0]
                        .number("s")
                        .value_or(0);
                const double error = found.percentile(entry.second).value_or(0s).count() / exact - 1;
                QVERIFY2(std::abs(error) < 0.05, qPrintable(say("%1 of %2 is off by %3", entry.first, span, error)));
            };
            compare(times.all.wait, "attempted_at - scheduled_at", "true");
            compare(times.all.run, "finalized_at - attempted_at", "true");
            compare(times.byKind["ship"].run, "finalized_at - attempted_at", "kind = 'ship'");
        }
    }

    void aCalmWatchFindsTheFewNewestJobsOfALargeTable()
    {
        Database db(installedServers().firstKey());
        install(db, true);
        addRecentJobs(db, 100, "1");
        Watch watch(db.url(), {}, std::nullopt);
        QVERIFY(watch.until([&] { return watch.queue("orders").times.isKnown(); }));
        const auto ended = db.number("SELECT count(*) n FROM river_job WHERE finalized_at > now() - interval '5 min'");
        QCOMPARE(watch.queue("orders").times->all.ended, static_cast<double>(ended));
    }

    void theWaitTargetIsMissedOnlyPastItsShare_data() { addSizeRows(); }

    void theWaitTargetIsMissedOnlyPastItsShare()
    {
        QFETCH(int, major);
        QFETCH(bool, isLarge);
        Database db(major);
        install(db, isLarge);
        addRecentJobs(db, 2000, "CASE WHEN n % 200 = 0 THEN 90 ELSE 20 END");
        Watch watch(db.url(), target);
        QVERIFY(watch.until([&] { return watch.queue("orders").times.isKnown(); }));
        outlastHolds(watch);
        QVERIFY(!watch.openAlert("wait-target"));

        addRecentJobs(db, 500, "45");
        QS_CONTAINS(shownAlert(watch, db, "wait-target").finding.summary,
                    "orders misses its wait target of 99% within 30 s: in the last 5 min, 79.6% of its jobs");
    }

    void aSystemThatKeepsNoTimesSaysSoAndStillHasATarget()
    {
        Database db;
        db.runFile("fedify_layout");
        const QString toml = "[rules.wait-target]\ntarget = '95 % within 1 min'";
        Watch watch(db.url(), toml);
        QS_CONTAINS(watch.sample().queues.at(0).times.reason(), "only the oldest job's wait is known");
        db.run("INSERT INTO fedify_message_v2 (message, created) VALUES ('1', now() - interval '2 min')");
        QS_CONTAINS(watch.awaitAlert("wait-target").finding.summary, "its oldest job has waited 2");
        const QJsonValue queue =
            runQueuescope({"check", db.url(), "--for", "0s", "--format", "json"}).source()["queues"];
        QVERIFY(queue[0]["wait_seconds"].isNull());
        for (const char* wrong : {"30s", "101% within 1s", "99% within 30"})
            QVERIFY_THROWS_EXCEPTION(Error, configFrom(say("[rules.wait-target]\ntarget = '%1'", wrong)));
    }

    void theFirstPollHasThemInTheJsonAndTheMetrics()
    {
        Database db;
        install(db, false);
        addRecentJobs(db, 300, "10");
        db.run(
            "INSERT INTO river_job (queue, kind, state, attempt, attempted_at, finalized_at, scheduled_at, created_at) "
            "SELECT 'orders', 'ship', 'discarded', 2, t, t, t - interval '10 s', t - interval '10 s' FROM "
            "generate_series(1, 30), LATERAL (SELECT now() - interval '10 s' AS t) lately");
        const QJsonValue queues =
            runQueuescope({"check", db.url(), "--for", "0s", "--format", "json"}).source()["queues"];
        const QJsonValue orders = queues[0];
        QVERIFY(std::abs(orders["wait_seconds"]["p99"].toDouble() - 10) < 0.25);
        QCOMPARE(orders["kinds"][1]["failed"].toInt(), 30);
        QCOMPARE(orders["failures_per_second"].toDouble(), 0.5);
        QCOMPARE(orders["retries_per_second"].toDouble(), 0.5);
        QS_CONTAINS(runQueuescope({"check", db.url(), "--for", "0s", "--format", "prometheus"}).out,
                    R"(queue="orders",kind="ship",percentile="p95"})");
    }

    void theHistoryCountsEachJobOnceAndShowsWhatGotSlower()
    {
        Database db;
        install(db, false);
        Watch watch(db.url());
        db.run("INSERT INTO river_job (queue, kind, state, attempted_at, finalized_at) SELECT 'orders', 'charge', "
               "'completed', now() - interval '3 s', now() FROM generate_series(1, 40)");
        QTest::qWait(2100);
        JobTimes added;
        for (int poll = 0; poll < 4; ++poll) {
            pollAfter(watch, 10s);
            const QueueStats orders = watch.queue("orders");
            if (watch.history().hasNewTimes(orders.id))
                added.merge(orders.times->added["charge"]);
        }
        QCOMPARE(added.ended, 40);

        const QTemporaryDir files;
        HistoryFile file(files.filePath("history"));
        const Instant now = clockNow();
        const std::pair key(watch.queue("orders").id, QString("charge"));
        JobTimes earlier{.ended = 50};
        earlier.run.add(Histogram::bucketOf(1s), 50);
        for (const Seconds ago : {Seconds(1h), Seconds(61min), Seconds(24h)})
            storeTimes(file, "db", now - ago, {{key, earlier}});
        QCOMPARE(readTimes(file, "db", {}, {now - 65min, now}, now)[key].run.jobs(), 100);
        QCOMPARE(readTimes(file, "db", key.first, {now - 25h, now}, now)[key].ended, 150);
        QVERIFY(readTimes(file, "other", {}, {now - 25h, now}, now).empty());
        const auto change = [&](const JobTimes& then) {
            return kindTable(watch.sample(), {{key, then}}).rows.at(0).cells[0].text;
        };
        QCOMPARE(change(earlier), "runs 3.1× as long");
        QCOMPARE(change(added), "no worse");
        QCOMPARE(change({}), "none on record");
    }
};

QS_SUITE(JobTimesTest)
#include "tst_JobTimes.moc"
