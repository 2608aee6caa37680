#include "tests/support/jobscommand.h"
#include "tests/support/layouts.h"
#include "tests/support/skipahead.h"
#include "tests/support/suite.h"
#include "tests/support/upgradeload.h"

#include <QDir>

class JobOperationsTest : public QObject
{
    Q_OBJECT

    static void addFailedJobs(Database& db, int jobs)
    {
        db.run(say("INSERT INTO pgboss.job (name, state, data, output) SELECT 'emails', 'failed', to_jsonb(n), "
                   "jsonb_build_object('message', 'timeout') FROM generate_series(1, %1) n",
                   jobs));
    }

    static qint64 retried(Database& db) { return db.number("SELECT count(*) n FROM pgboss.job WHERE state = 'retry'"); }

    static QString fixStatus(const QString& url, const QStringList& arguments)
    {
        const QJsonObject json = runFix(url, arguments + QStringList{"--apply"}).json();
        return json["status"].toString() + ": " + json["message"].toString();
    }

private slots:
    void eachOperationDoesItsWorkAndIsUndone_data()
    {
        // What retry, run-now, cancel and delete give, or a part of the reason why there is none.
        QTest::addColumn<QStringList>("outcomes");
        const auto row = [](const char* system, const char* outcomes) {
            QTest::newRow(system) << QString(outcomes).split('|');
        };
        row("oban", "1 changed|2 changed|8 changed|10 changed");
        row("river", "1 changed|2 changed|8 changed|10 changed");
        row("good-job", "1 changed|2 changed|8 changed|2 changed");
        row("solid-queue", "1 changed|2 changed|no cancelled state|10 changed");
        row("procrastinate", "1 changed|cannot change when|8 changed|10 changed");
        row("que", "1 changed|2 changed|no cancelled state|10 changed");
        row("pgmq", "no failed messages|2 changed|8 changed|8 changed");
        row("fedify", "no failed messages|cannot change the delay|no cancelled state|8 changed");
        row("graphile-worker", "1 changed|2 changed|8 changed|9 changed");
        row("delayed-job", "1 changed|2 changed|no cancelled state|9 changed");
    }

    void eachOperationDoesItsWorkAndIsUndone()
    {
        QFETCH(QStringList, outcomes);
        Database db;
        const auto client = installWithJobs(db, QTest::currentDataTag());
        const QString before = dumpRows(db);
        const qint64 running = countJobs(db.url(), {"--state", "running"});
        const QList<std::pair<QString, QString>> emptied{
            {"--retry", "failed"}, {"--run-now", "scheduled"}, {"--cancel", "ready"}, {"--delete", "ready"}};
        for (const auto& [operation, state] : emptied) {
            const QString outcome = outcomes.takeFirst();
            runJobs(db.url(), {operation, "--all"});
            QCOMPARE(dumpRows(db), before);
            QS_CONTAINS(operation + ' ' + applyToJobs(db.url(), {operation, "--all"}), outcome);
            if (!outcome.endsWith("changed"))
                continue;
            if (outcome != u"2 changed" || operation != u"--delete")
                QCOMPARE(countJobs(db.url(), {"--state", state}), 0);
            QCOMPARE(countJobs(db.url(), {"--state", "running"}), running);
            QCOMPARE(applyToJobs(db.url(), {operation, "--undo"}), outcome);
            QCOMPARE(dumpRows(db), before);
        }
    }

    void pausesAndResumes_data() { addNamedRows({"river", "good-job", "solid-queue"}); }

    void pausesAndResumes()
    {
        Database db;
        installWithJobs(db, QTest::currentDataTag());
        QS_CONTAINS(fixStatus(db.url(), {"pause-queue:emails"}), "done:");
        QVERIFY(Watch(db.url()).queue("emails").paused);
        QS_CONTAINS(fixStatus(db.url(), {"pause-queue:emails"}), "nothing-to-do:");
        QS_CONTAINS(fixStatus(db.url(), {"resume-queue:emails"}), "done:");
        QVERIFY(!Watch(db.url()).queue("emails").paused);
        QS_CONTAINS(fixStatus(db.url(), {"pause-queue:emials"}), "No queue named emials");
    }

    void changesOnlyWhatThePreviewFoundAndNoWorkerHolds_data() { addOldestAndNewestRows(); }

    void changesOnlyWhatThePreviewFoundAndNoWorkerHolds()
    {
        QFETCH(int, major);
        Database db(major);
        db.runFile("pg_boss_layout");
        addFailedJobs(db, 20);
        db.run("CREATE UNIQUE INDEX ON pgboss.job_common (singleton_key) WHERE state < 'active';"
               "UPDATE pgboss.job SET singleton_key = 'same' WHERE data IN ('3', '4')");
        const Config config = configFrom();
        const Fixer fixer = Source::resolve(db.url(), config).fixer(config);
        const Plan plan = fixer.plan({{"retry-jobs", "emails"}});
        QCOMPARE(plan.jobs, 20);
        QCOMPARE(plan.preview.size(), 3U);

        db.run("UPDATE pgboss.job SET state = 'completed' WHERE data = '1'");
        db.hold("worker", "BEGIN; SELECT FROM pgboss.job WHERE data = '2' FOR UPDATE");
        addFailedJobs(db, 5);
        const JobTally tally = fixer.apply(plan, {}, [](auto&) {}).jobs.value_or(JobTally());
        QCOMPARE(QList<qint64>({tally.changed, tally.held, tally.movedOn, tally.conflicting}),
                 QList<qint64>({17, 1, 1, 1}));
        QCOMPARE(retried(db), 17);

        db.run("UPDATE pgboss.job SET state = 'active' WHERE data = '10' AND state = 'retry'");
        QCOMPARE(applyToJobs(db.url(), {"--retry", "--undo"}), "16 changed, 1 skipped_moved_on");
        QCOMPARE(db.number("SELECT count(*) n FROM pgboss.job WHERE state = 'active'"), 1);
        QS_CONTAINS(fixStatus(db.url(), {"retry-jobs:emails", "--undo"}), "nothing-to-do");
    }

    void aRunThatIsStoppedOrKilledCanBeResumedAndUndoneWhole()
    {
        Database db;
        db.runFile("pg_boss_layout");
        addFailedJobs(db, 3000);
        const QString before = dumpRows(db);
        for (const bool isKilled : {false, true, true}) {
            const qint64 earlier = retried(db);
            Background run(programPath(), {"jobs", db.url(), "--retry", "--rate", "100", "--apply"});
            db.waitUntil(say("SELECT count(*) > %1 FROM pgboss.job WHERE state = 'retry'", earlier + 20));
            if (isKilled) {
                run.process().kill();
                run.process().waitForFinished();
            } else {
                QS_CONTAINS(run.stop().out, "Cancelled");
            }
            db.waitUntil("NOT EXISTS (SELECT FROM pg_stat_activity WHERE application_name = 'queuescope action')");
        }
        const qint64 left = 3000 - retried(db);
        QVERIFY(left > 0);
        QCOMPARE(applyToJobs(db.url(), {"--retry"}), say("%1 changed", left));
        QCOMPARE(db.number("SELECT count(*) n FROM pgboss.job WHERE state = 'retry' AND retry_limit = 3"), 3000);

        const QDir folder(qEnvironmentVariable("XDG_DATA_HOME") + "/queuescope/undo");
        QVERIFY(!folder.isEmpty());
        for (const QFileInfo& file : folder.entryInfoList(QDir::Files))
            QVERIFY(!file.permission(QFile::ReadGroup) && !file.permission(QFile::ReadOther));
        QS_CONTAINS(applyToJobs(db.url(), {"--retry", "--undo"}), say("%1 changed", 3000));
        QCOMPARE(dumpRows(db), before);
    }

    void saysWhenThereIsNoUndo()
    {
        Database db;
        db.runFile("pg_boss_layout");
        // The output spreads them over pages, so that a slow server can search them in smaller steps.
        db.run("INSERT INTO pgboss.job (name, state, data, output) SELECT 'emails', 'failed', to_jsonb(repeat('x', "
               "3000000)), "
               "to_jsonb(repeat('y', 1500)) FROM generate_series(1, 100)");
        QS_CONTAINS(applyToJobs(db.url(), {"--state", "failed", "--delete"}), "Refused: There is no undo");
        QCOMPARE(applyToJobs(db.url(), {"--state", "failed", "--delete", "--no-undo"}), "100 changed");
        QS_CONTAINS(applyToJobs(db.url(), {"--delete", "--undo"}), "That run has no undo");
    }

    void worksOnAUsersOwnTableUnlessItMayNot()
    {
        Database db;
        db.run("CREATE TABLE \"Out box\" (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, status text, body bytea, "
               "size int GENERATED ALWAYS AS (length(body)) STORED);"
               "INSERT INTO \"Out box\" (status, body) VALUES ('new', NULL), ('dead', '\\x00ff'), ('dead', '');"
               "CREATE ROLE outbox_reader LOGIN; GRANT SELECT ON \"Out box\" TO outbox_reader");
        const QTemporaryDir files;
        const QStringList config{"--config", files.filePath("c.toml")};
        writeFile(config[1], say("[[source]]\nname = 'prod'\nurl = '%1'\nread_only = true\n"
                                 "[[system]]\nname = 'outbox'\ntable = '\"Out box\"'\nid = 'id'\n"
                                 "ready = \"status = 'new'\"\nfailed = \"status = 'dead'\"\n"
                                 "[[system.operation]]\nname = 'retry'\nwhere = \"status = 'dead'\"\n"
                                 "sql = [\"UPDATE {table} SET status = 'new' WHERE {jobs}\"]\n"
                                 "[[system.operation]]\nname = 'delete'\nwhere = 'true'\n"
                                 "sql = ['DELETE FROM {table} WHERE {jobs}']\n",
                                 db.url())
                                 .toUtf8());
        const auto apply = [&](const QString& url, const QStringList& more) { return applyToJobs(url, config + more); };
        const QString before = dumpRows(db);
        QS_CONTAINS(apply("prod", {"--retry"}), "This source is read-only");
        QS_CONTAINS(apply(db.urlFor("outbox_reader"), {"--retry"}), "lacks the privilege");
        QS_CONTAINS(apply(db.url(), {"--cancel", "--all"}), "Refused");
        QCOMPARE(apply(db.url(), {"--delete", "--all"}), "3 changed");
        QCOMPARE(apply(db.url(), {"--delete", "--undo"}), "3 changed");
        QCOMPARE(dumpRows(db), before);
        QCOMPARE(apply(db.url(), {"--retry", "--id", "2"}), "1 changed");
        QCOMPARE(jobsByState(db.url(), config), "1 failed, 2 ready");
    }

    void worksOnEverySqlStore_data() { addNamedRows({"postgres", "mysql", "sqlite"}); }

    void worksOnEverySqlStore()
    {
        AnyStore store(QTest::currentDataTag());
        store.client("fill");
        const QString before = store.dump("queue_jobs");
        for (const auto& [operation, outcome] :
             {std::pair{"--retry", "1 changed"}, {"--run-now", "4 changed"}, {"--delete", "12 changed"}}) {
            QCOMPARE(applyToJobs(store.url(), {operation, "--all"}), outcome);
            QCOMPARE(applyToJobs(store.url(), {operation, "--undo"}), outcome);
            QCOMPARE(store.dump("queue_jobs"), before);
        }
        applyToJobs(store.url(), {"--retry"});
        applyToJobs(store.url(), {"--run-now"});
        QCOMPARE(runClient("boringnode", {store.url(), "drain"}), "11 of 11");
    }

    void worksOnSolidQueueInOtherStores_data() { addNamedRows({"mysql", "sqlite"}); }

    void worksOnSolidQueueInOtherStores()
    {
        AnyStore store(QTest::currentDataTag());
        installSolidQueue(store);
        const QString before = jobsByState(store.url());
        const QString detail = runJobs(store.url(), {"--id", "11"}).out;
        QS_CONTAINS(detail, "Net::SMTPError: mailbox full");
        QS_CONTAINS(detail, "mailer.rb:7");
        QCOMPARE(applyToJobs(store.url(), {"--run-now"}), "2 changed");
        QCOMPARE(applyToJobs(store.url(), {"--run-now", "--undo"}), "2 changed");
        QCOMPARE(applyToJobs(store.url(), {"--retry"}), "1 changed");
        QCOMPARE(countJobs(store.url(), {"--state", "ready"}), 8);
        QCOMPARE(applyToJobs(store.url(), {"--retry", "--undo"}), "1 changed");
        QCOMPARE(applyToJobs(store.url(), {"--queue", "it's", "--delete"}), "1 changed");
        QCOMPARE(applyToJobs(store.url(), {"--delete", "--undo"}), "1 changed");
        QCOMPARE(jobsByState(store.url()), before);
        QS_CONTAINS(fixStatus(store.url(), {"pause-queue:it's"}), "done:");
        QVERIFY(Watch(store.url()).queue("it's").paused);
    }

    void offersNoneInRedis()
    {
        const AnyStore store("redis");
        store.client("fill");
        QS_CONTAINS(applyToJobs(store.url(), {"--retry"}), "Redis");
    }

    void anAlertOffersTheOperationThatMendsIt()
    {
        Database db;
        const QString id = runClient("pg-boss", {"12.40", db.url(), "freeze"});
        db.run("UPDATE pgboss.job SET created_on = created_on - interval '1 h', start_after = start_after - interval "
               "'1 h', started_on = started_on - interval '1 h', completed_on = completed_on - interval '1 h'");
        const QString offer = Watch(db.url()).awaitAlert("head-of-line").finding.actions.value(0);
        QS_CONTAINS(offer, "retry-job:" + id);
        QS_CONTAINS(fixStatus(db.url(), {offer}), "1 job was retried");
    }
};

QS_SUITE(JobOperationsTest)
#include "tst_JobOperations.moc"
