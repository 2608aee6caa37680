#include "tests/support/jobscommand.h"
#include "tests/support/jobstable.h"
#include "tests/support/layouts.h"
#include "tests/support/otherstores.h"
#include "tests/support/suite.h"

/// Oban, River and Fedify, whose tables on MySQL and SQLite differ from those on PostgreSQL.
class SystemsOnOtherStoresTest : public QObject
{
    Q_OBJECT

    static constexpr auto mailboxFull = R"('[{"attempt":1,"at":"2026-01-01T10:00:00.5Z","error":"mailbox full"}]')";

    static void addTableRows() { addNamedRows({"oban-mysql", "oban-sqlite", "river-sqlite"}); }

    static void addSizedRows(const QStringList& layouts)
    {
        QTest::addColumn<QString>("layout");
        QTest::addColumn<int>("finishedJobs");
        for (const QString& layout : layouts) {
            QTest::addRow("%s small", qPrintable(layout)) << layout << 10;
            QTest::addRow("%s large", qPrintable(layout)) << layout << 60'000;
        }
    }

private slots:
    void aTableTooSlowToCountAtOnceIsCountedByRanges()
    {
        AnyStore store("mysql");
        installLargeLaravelTable(store, 950'000, 50'000);
        Watch watch(store.url());
        const auto shows = [&](const char* queue, qint64 jobs) {
            return watch.until([&] {
                const QueueStats found = watch.queueNames().contains(queue) ? watch.queue(queue) : QueueStats();
                return found.ready.ifKnown() == jobs && !found.ready.isLowerBound() &&
                       found.oldestReady.ifKnown() >= 600s;
            });
        };
        QVERIFY(shows("emails", 50'000));
        QCOMPARE(watch.queue("later").scheduled.ifKnown(), 950'000);
        store.query("DELETE FROM jobs WHERE id BETWEEN 960001 AND 990000");
        QVERIFY(shows("emails", 20'000));
    }

    void isCountedSearchedAndChanged_data() { addTableRows(); }

    void isCountedSearchedAndChanged()
    {
        JobsTable table(QTest::currentDataTag());
        table.add(6, "available", -2s);
        table.add(2, "scheduled", 1h);
        table.add(1, table.isOban() ? "executing" : "running", -9s,
                  {{"attempt", "1"}, {"attempted_at", table.time(-8s)}});
        table.add(1, "discarded", -9s,
                  {{"attempt", "1"},
                   {"max_attempts", "1"},
                   {"errors", mailboxFull},
                   {table.isOban() ? "discarded_at" : "finalized_at", table.time(-7s)}});
        table.add(1, table.isOban() ? "suspended" : "pending", -5s);

        const QString url = table.store.url();
        Watch watch(url);
        QVERIFY(watch.until([&] { return !watch.queue("emails").errors.empty(); }));
        watch.during(1500ms);
        QCOMPARE(watch.blindSpots(), "");
        QCOMPARE(watch.warnings(), "");
        const QueueStats queue = watch.queue("emails");
        QCOMPARE(queue.id.system, table.system);
        QCOMPARE(formatReading(queue.ready) + formatReading(queue.scheduled) + formatReading(queue.running) +
                     formatReading(queue.failed) + formatReading(queue.blocked) + formatReading(queue.retrying),
                 "621110");
        QVERIFY(queue.oldestReady.value() >= 2s && queue.oldestReady.value() < 5min);
        QCOMPARE(queue.errors.at(0).error, "mailbox full");

        const QString before = "1 blocked, 1 failed, 6 ready, 1 running, 2 scheduled";
        QCOMPARE(jobsByState(url, {"--kind", "Letter", "--match", "ada@"}), before);
        const QString failed = findJobs(url, {"--error", "mailbox"})["jobs"][0]["id"].toString();
        QCOMPARE(findJobs(url, {"--id", failed})["jobs"][0]["attempt_list"][0]["error"].toString(), "mailbox full");
        const QString rows = table.store.dump(table.isOban() ? "oban_jobs" : "river_job");
        QCOMPARE(applyToJobs(url, {"--retry"}), "1 changed");
        QCOMPARE(applyToJobs(url, {"--run-now"}), "2 changed");
        QCOMPARE(countJobs(url, {"--state", "ready"}), 9);
        QCOMPARE(applyToJobs(url, {"--state", "ready", "--cancel"}), "9 changed");
        QCOMPARE(applyToJobs(url, {"--state", "finished", "--delete"}), "9 changed");
        QCOMPARE(jobsByState(url), "1 blocked, 1 running");
        for (const char* operation : {"--delete", "--cancel", "--run-now", "--retry"})
            QS_CONTAINS(applyToJobs(url, {operation, "--undo"}), " changed");
        QCOMPARE(table.store.dump(table.isOban() ? "oban_jobs" : "river_job"), rows);
    }

    void attemptsAreJudged_data() { addSizedRows({"oban-mysql", "oban-sqlite", "river-sqlite"}); }

    void attemptsAreJudged()
    {
        QFETCH(QString, layout);
        QFETCH(int, finishedJobs);
        JobsTable table(layout);
        table.addFinished(finishedJobs, -3min, -2min, -1min);
        const QMap<QString, QString> failedOnce{{"attempt", "3"}, {"errors", mailboxFull}};
        table.add(5, "retryable", 1h, failedOnce);
        Watch watch(table.store.url());
        QVERIFY(watch.until([&] { return watch.queue("emails").retrying.isKnown(); }));
        watch.during(4s);
        QCOMPARE(formatReading(watch.queue("emails").retrying), "5");
        QCOMPARE(watch.warnings(), "");

        table.add(300, "retryable", 1h, failedOnce);
        const Finding storm = watch.awaitAlert("retry-storm").finding;
        QS_CONTAINS(storm.summary + storm.cause, "305");
        QS_CONTAINS(storm.summary + storm.cause, "mailbox full");
        const QString rescues = QStringList(7, R"({"error":"Stuck job rescued by JobRescuer"})").join(',');
        table.add(1, "available", -3h,
                  {{"attempt", "7"},
                   {"attempted_at", table.time(-1min)},
                   {"errors", say("'[%1]'", table.isOban() ? "" : rescues)}});
        QS_CONTAINS(watch.awaitAlert("job-crash-loop").finding.summary, "(Letter) of emails has started 7 times");
    }

    void aJobThatTheFetchSkipsExplainsNoStall_data() { addSizedRows({"oban-mysql", "oban-sqlite"}); }

    void aJobThatTheFetchSkipsExplainsNoStall()
    {
        QFETCH(QString, layout);
        QFETCH(int, finishedJobs);
        JobsTable table(layout);
        table.addFinished(finishedJobs, -32min, -31min, -30min);
        table.add(1, "executing", -20min, {{"attempt", "1"}, {"max_attempts", "1"}, {"attempted_at", table.time(-8s)}});
        Watch watch(table.store.url());
        watch.during(4s);
        QCOMPARE(watch.warnings(), "");

        table.store.query("UPDATE oban_jobs SET state = 'available', attempted_at = NULL WHERE state = 'executing'");
        QS_CONTAINS(watch.awaitAlert("job-unclaimable").finding.summary,
                    "(Letter) of emails has no attempt left, so no worker can take it");
        QCOMPARE(watch.alerts().front().rule, "job-unclaimable");

        table.add(50, "available", -10min);
        QVERIFY2(watch.until([&] { return watch.alerts().front().rule == u"consumer-stalled"; }, 1min),
                 qUtf8Printable(watch.warnings()));
        QCOMPARE(watch.awaitAlert("job-unclaimable").finding.severity, Severity::Info);
        QVERIFY(!watch.warnings().contains("stops the fetch"));
    }

    void depthStaysExactWhenTheAgesTimeOut_data() { addNamedRows({"mysql", "sqlite"}); }

    void depthStaysExactWhenTheAgesTimeOut()
    {
        AnyStore store(QTest::currentDataTag());
        store.runScript("CREATE TABLE outbox (id integer PRIMARY KEY, topic varchar(20), at datetime)");
        store.query(say("INSERT INTO outbox SELECT seq, CASE WHEN seq > 5 THEN 'mail' END, CASE WHEN seq > 59000 "
                        "THEN %1 ELSE %2 END FROM %3",
                        railsTime(store, 1h), railsTime(store, -10min), numbersUpTo(60'000)));
        // The age of each row past the first 55,000 takes a scan of the table.
        Watch watch(store.url(), say(R"([[system]]
name = "own"
table = "outbox"
stores = ["%1"]
utc = true
queue = "topic"
ready = "true"
is_due = "at <= {now}"
due_at = "CASE WHEN id > 55000 THEN (SELECT min(b.at) FROM outbox b WHERE b.id + 0 <> outbox.id) ELSE at END")",
                                     store.kind()));
        QVERIFY(watch.until([&] {
            return watch.queueNames().contains("mail") && watch.queue("mail").ready.isExact() &&
                   watch.queue("mail").oldestReady.isKnown();
        }));
        const QueueStats mail = watch.queue("mail");
        QCOMPARE(mail.ready.value(), 58'995);
        QCOMPARE(formatReading(mail.scheduled), "1,000");
        QCOMPARE(mail.oldestReady.quality(), Quality::AtLeast);
        QVERIFY(mail.oldestReady.value() >= 599s);
    }

    void waitAndRunTimesAreRead_data() { addTableRows(); }

    void waitAndRunTimesAreRead()
    {
        JobsTable table(QTest::currentDataTag());
        for (const int oldJobs : {10, 60'000}) {
            table.addFinished(oldJobs, -3h, -2h, -1h);
            table.addFinished(80, -30s, -28s, -24s);
            table.addFinished(20, -90s, -50s, -30s);
            Watch watch(table.store.url());
            QVERIFY2(watch.until([&] { return watch.queue("emails").times.isKnown(); }, 30s),
                     qUtf8Printable(watch.queue("emails").times.reason()));
            const Reading<QueueTimes> times = watch.queue("emails").times;
            QCOMPARE(times.quality(), oldJobs > 10 ? Quality::Estimate : Quality::Exact);
            const JobTimes& letters = times->byKind.value("Letter");
            QCOMPARE(letters.ended, 100);
            for (const auto& [found, truth] : {std::pair{letters.wait.percentile(0.5), 2s},
                                               {letters.wait.percentile(0.95), 40s},
                                               {letters.run.percentile(0.5), 4s},
                                               {letters.run.percentile(0.95), 20s}})
                QVERIFY(std::chrono::abs(found.value_or(0s) - truth) < Seconds(truth) * 0.05);
        }
    }

    void aLateScheduleIsFound_data() { addTableRows(); }

    void aLateScheduleIsFound()
    {
        JobsTable table(QTest::currentDataTag());
        const QMap<QString, QString> mark{{table.isOban() ? "meta" : "metadata",
                                           table.isOban()
                                               ? R"('{"cron":true,"cron_expr":"* * * * *","cron_tz":"Etc/UTC"}')"
                                               : R"('{"periodic":true}')"}};
        for (Seconds at = -60min; at < -39min; at += 1min)
            table.addFinished(1, at, at, at, mark);
        QS_CONTAINS(Watch(table.store.url()).awaitAlert("schedule-overdue").finding.summary, "Letter");

        for (Seconds at = -39min; at <= 0s; at += 1min)
            table.addFinished(1, at, at, at, mark);
        Watch watch(table.store.url());
        QVERIFY(watch.until([&] { return watch.sample().tables.at(0).recurringJobs.isKnown(); }));
        watch.during(4s);
        QCOMPARE(watch.sample().tables.at(0).recurringJobs->jobs.at(0).state, RecurringJob::OnTime);
        QCOMPARE(watch.warnings(), "");
    }

    void riverIsPausedAndItsClientsAreTold()
    {
        JobsTable table("river-sqlite");
        for (const char* action : {"pause-queue:emails", "resume-queue:emails"}) {
            QCOMPARE(runQueuescope({"fix", table.store.url(), action, "--apply"}).code, 0);
            QCOMPARE(Watch(table.store.url()).queue("emails").paused, action[0] == 'p');
        }
        QCOMPARE(table.store.query(
                     "SELECT group_concat(payload) FROM river_notification WHERE topic = 'river_control'")[0][0],
                 R"({"action":"pause","queue":"emails"},{"action":"resume","queue":"emails"})");
    }

    void riversJsonbIsReadOrSaidNotToBe()
    {
        JobsTable table("river-sqlite");
        // [{"error":"full"}] and {"a":"b"}
        table.add(1, "retryable", 1h, {{"attempt", "1"}, {"errors", "X'CB0CBC576572726F724766756C6C'"}});
        table.store.query("UPDATE river_job SET args = X'4C17611762'");
        const bool readsJsonb = table.store.query("SELECT sqlite_version() >= '3.45'")[0][0] == u"1";
        QCOMPARE(Watch(table.store.url()).blindSpots(), "");
        QS_CONTAINS(findJobs(table.store.url(), {})["jobs"][0]["error"].toString(),
                    readsJsonb ? "full" : "needs SQLite 3.45");
        QS_CONTAINS(runJobs(table.store.url(), {"--match", "b"}).out,
                    readsJsonb ? "\"matched\": 1" : "needs SQLite 3.45");
    }

    void fedify_data() { addNamedRows({"mysql", "sqlite"}); }

    void fedify()
    {
        AnyStore store(QTest::currentDataTag());
        if (store.kind() == u"sqlite" && runProgram("node", {"-e", "require('node:sqlite')"}).code != 0)
            QSKIP("needs Node 22, which packaging/test installs where there is micromamba");
        runClient("fedify-stores", {store.url(), "fill"});
        Watch watch(store.url());
        watch.during(1500ms);
        QCOMPARE(watch.blindSpots() + watch.warnings(), "");
        const QueueStats queue = watch.sample().queues.at(0);
        QCOMPARE(queue.id.system, "fedify");
        QCOMPARE(formatReading(queue.ready) + formatReading(queue.scheduled) + formatReading(queue.retrying), "622");
        QVERIFY(queue.oldestReady.value() < 5min);
        QCOMPARE(jobsByState(store.url(), {"--kind", "outbox"}), "6 ready");
        QCOMPARE(applyToJobs(store.url(), {"--delete", "--all"}), "8 changed");
        QCOMPARE(applyToJobs(store.url(), {"--delete", "--undo"}), "8 changed");
        QCOMPARE(runClient("fedify-stores", {store.url(), "drain"}).trimmed(), "012345");
    }
};

QS_SUITE(SystemsOnOtherStoresTest)
#include "tst_SystemsOnOtherStores.moc"
