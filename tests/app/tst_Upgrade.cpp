#include "tests/support/suite.h"
#include "tests/support/upgradeload.h"

#define QS_FIXES(url, status, ...)                                                                                     \
    do {                                                                                                               \
        const Finished fixed = runFix(url, {__VA_ARGS__});                                                             \
        QVERIFY2(fixed.json()["status"] == (status) && fixed.code == 0,                                                \
                 qPrintable(fixed.json()["message"].toString() + fixed.err));                                          \
    } while (false)

/// pg-boss's upgrades, judged by the real pg-boss.
class UpgradeTest : public QObject
{
    Q_OBJECT

    static QString schemaOf(const Database& db)
    {
        const Finished dump = runProgram(installedServers().last() + "/pg_dump", {"--schema-only", db.url()});
        static const QRegularExpression randomKey(R"(\\(un)?restrict .*)");
        return dump.code == 0 ? QString(dump.out).remove(randomKey) : throw Error(dump.err);
    }

    /// It starts without migrating, and its doctor finds nothing amiss or under way.
    static void verifyAcceptedBy(const QString& version, Database& db)
    {
        runClient("pg-boss", {version, db.url(), "startWithoutMigrating"});
        const Finished doctor =
            runProgram("node", {sourcePath(say("tests/clients/node_modules/pg-boss-%1/dist/cli.js", version)), "doctor",
                                "--connection-string", db.url()});
        QS_CONTAINS(doctor.out, "No drift detected");
        QVERIFY2(!doctor.out.contains("Building") && !doctor.out.contains("EXTRA"), qPrintable(doctor.out));
        QCOMPARE(db.number("SELECT count(*) n FROM pgboss.bam WHERE status <> 'completed'"), 0);
    }

    /// Ends the action's backend once that many steps are done.
    static Result applyAndKill(Database& db, const ActionRequest& request, int stepsDone)
    {
        const Config config = configFrom();
        const Fixer fixer = Source::resolve(db.url(), config).fixer(config);
        const QString backend =
            "FROM pg_stat_activity WHERE application_name = 'queuescope action' AND datname = current_database()";
        return fixer.apply(fixer.plan(request), {}, [&](const Progress& progress) {
            if (progress.stepsDone != stepsDone)
                return;
            db.run("SELECT pg_terminate_backend(pid) " + backend);
            db.waitUntil(say("NOT EXISTS (SELECT %1)", backend));
        });
    }

private slots:
    void upgradesUnderRealWorkersAndBack_data() { addServerVersionRows(); }
    void upgradesUnderRealWorkersAndBack()
    {
        QFETCH(int, major);
        Database db(major);
        const UpgradeUnderLoad run = upgradeUnderLoad(db, 2000);
        QVERIFY2(run.fix.json()["status"] == "done", qPrintable(run.fix.json()["message"].toString() + run.fix.err));
        QCOMPARE(run.workers["errors"].toArray(), QJsonArray());
        QCOMPARE(run.workers["twice"], 0);
        QCOMPARE(db.number("SELECT count(*) n FROM pgboss.job"), 50'000);
        QCOMPARE(db.number("SELECT count(*) n FROM pgboss.job WHERE state <> 'created'"),
                 run.workers["handled"].toInteger());
        verifyAcceptedBy("12.30", db);
        QS_FIXES(db.url(), "nothing-to-do", "upgrade-pg-boss", "--apply");

        QS_FIXES(db.url(), "done", "upgrade-pg-boss", "--undo", "--apply");
        verifyAcceptedBy("12.29", db);
    }

    void theFetchReadsAHundredTimesLess()
    {
        Database db;
        runClient("pg-boss", {"12.29", db.url(), "fill"});
        db.run("TRUNCATE pgboss.job");
        db.runAndFlush("INSERT INTO pgboss.job (name, data) SELECT 'emails', to_jsonb(n) FROM generate_series(1, "
                       "50000) n; ANALYZE");
        QCOMPARE(Watch(db.url()).awaitAlert("upgrade-pending").finding.actions,
                 QStringList{"upgrade-pg-boss:pgboss.job"});
        const Finished run = runFix(db.url(), {"upgrade-pg-boss", "--apply"});
        QVERIFY(proofRatio(run, "created_on: buffers") >= 100);
        // The proof does not hide that 12.29's own order still sorts a bulk insert.
        QVERIFY(proofRatio(run, "created_on, id: buffers") < 10);
    }

    void everyKillEndsInTheSameSchema()
    {
        Database whole;
        runClient("pg-boss", {"12.29", whole.url(), "fill"});
        const QString original = schemaOf(whole);
        QS_FIXES(whole.url(), "planned", "upgrade-pg-boss");
        QCOMPARE(schemaOf(whole), original);
        QS_FIXES(whole.url(), "done", "upgrade-pg-boss", "--apply");
        const QString upgraded = schemaOf(whole);

        for (int stepsDone = 0; stepsDone < 5; ++stepsDone) {
            for (const bool undo : {true, false}) {
                QCOMPARE(applyAndKill(whole, {{"upgrade-pg-boss"}, undo}, stepsDone).status, Result::Failed);
                QCOMPARE(whole.number("SELECT count(DISTINCT indrelid) n FROM pg_index WHERE indisvalid AND "
                                      "indexrelid::regclass::text ~ '_i(5|11)$'"),
                         2);
                QS_FIXES(whole.url(), "done", "upgrade-pg-boss", "--apply", undo ? "--undo" : "--apply");
                QCOMPARE(schemaOf(whole), undo ? original : upgraded);
            }
        }
    }

    void finishesWhatPgBossQueued()
    {
        Database db;
        runClient("pg-boss", {"12.29", db.url(), "fill"});
        runClient("pg-boss", {"12.30", db.url(), "migrate"});
        // One build failed and left an INVALID index; the other was abandoned.
        db.run("DROP INDEX IF EXISTS pgboss.job_common_i11; CREATE INDEX job_common_i11 ON pgboss.job_common (name);"
               "UPDATE pg_index SET indisvalid = false WHERE indexrelid = 'pgboss.job_common_i11'::regclass;"
               "UPDATE pgboss.bam SET status = CASE table_name WHEN 'job_common' THEN 'failed' ELSE 'in_progress' END,"
               " error = 'disk full', started_on = now() - interval '10 min' WHERE command LIKE 'CREATE%'");
        QCOMPARE(Watch(db.url()).awaitAlert("upgrade-stuck").finding.actions,
                 QStringList{"finish-pg-boss-migration:pgboss.job"});

        QCOMPARE(applyAndKill(db, {{"finish-pg-boss-migration"}}, 1).status, Result::Failed);
        QS_FIXES(db.url(), "done", "finish-pg-boss-migration", "--apply");
        verifyAcceptedBy("12.30", db);
        QVERIFY(Watch(db.url()).alerts().empty());
    }

    void keepsTheOldIndexAndItsOwnPrivileges()
    {
        Database db;
        runClient("pg-boss", {"12.29", db.url(), "fill"});
        runClient("pg-boss", {"12.30", db.url(), "migrate"});
        db.run("DROP INDEX IF EXISTS pgboss.job_common_i11; DELETE FROM pgboss.bam WHERE table_name <> 'job_common' OR "
               "command LIKE 'CREATE%'");
        const QStringList finish{"finish-pg-boss-migration", "--apply"};
        QS_CONTAINS(runFix(db.url(), finish).json()["message"].toString(), "its old one stays");
        db.run("UPDATE pgboss.bam SET command = 'ALTER ROLE postgres NOLOGIN'");
        QS_CONTAINS(runFix(db.url(), finish).json()["message"].toString(), "not an index command");
        db.run("UPDATE pgboss.bam SET command = 'DROP INDEX IF EXISTS nothing; CREATE TABLE smuggled ()'");
        QCOMPARE(runFix(db.url(), finish).code, 1);
        QCOMPARE(db.number("SELECT count(*) n FROM pg_class WHERE relname IN ('smuggled', 'job_common_i5')"), 1);

        db.run("CREATE ROLE app; GRANT ALL ON SCHEMA pgboss TO app; ALTER TABLE pgboss.job OWNER TO app;"
               "ALTER TABLE pgboss.job_common OWNER TO app; ALTER TABLE pgboss.bam OWNER TO app;"
               "CREATE TABLE other (n int); UPDATE pgboss.bam SET command = 'CREATE INDEX mine ON public.other (n)'");
        QS_CONTAINS(runFix(db.url(), finish).json()["message"].toString(), "must be owner");
    }

    void usesTheProjectsOwnMigrationAndResumesIt()
    {
        Database db;
        runClient("pg-boss", {"12.29", db.url(), "fill"});
        const QTemporaryDir project;
        QDir(project.path()).mkdir("node_modules");
        QVERIFY(QFile::link(sourcePath("tests/clients/node_modules/pg-boss-12.40"),
                            project.filePath("node_modules/pg-boss")));
        QS_CONTAINS(runFix(db.url(), {"upgrade-pg-boss", "--set", "project=/nonexistent"}).out, "has no pg-boss");

        const Result killed = applyAndKill(db, {{"upgrade-pg-boss"}, false, {{"project", project.path()}}}, 3);
        QVERIFY2(killed.status == Result::Failed, qPrintable(killed.message));
        QCOMPARE(db.number("SELECT version n FROM pgboss.version"), 48);
        QS_FIXES(db.url(), "done", "upgrade-pg-boss", "--apply", "--set", "project=" + project.path());
        verifyAcceptedBy("12.40", db);
    }

    void anEarlyIndexDoesNotConfuseTheLaterMigration()
    {
        Database db;
        runClient("pg-boss", {"12.29", db.url(), "fill"});
        QS_FIXES(db.url(), "done", "rebuild-fetch-index", "--apply");
        const QString cli = sourcePath("tests/clients/node_modules/pg-boss-12.30/dist/cli.js");
        QCOMPARE(runProgram("node", {cli, "migrate", "--connection-string", db.url()}).code, 0);
        verifyAcceptedBy("12.30", db);
        QS_CONTAINS(runFix(db.url(), {"rebuild-fetch-index", "--undo", "--apply"}).json()["message"].toString(),
                    "migrated since");
    }

    void aNewerSchemaIsWatchedAndLeftAlone()
    {
        Database db;
        runClient("pg-boss", {"12.29", db.url(), "fill"});
        db.run("UPDATE pgboss.version SET version = 99");
        QCOMPARE(Watch(db.url()).queue("emails").ready.value(), 20);
        for (const char* action : {"upgrade-pg-boss", "rebuild-fetch-index"}) {
            const Finished run = runFix(db.url(), {action, "--apply"});
            QS_CONTAINS(run.json()["message"].toString(), "newer than Queuescope knows");
            QCOMPARE(run.code, 1);
        }
    }
};

QS_SUITE(UpgradeTest)
#include "tst_Upgrade.moc"
