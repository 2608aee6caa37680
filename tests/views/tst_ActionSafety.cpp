#include "app/demo/incidents.h"
#include "tests/support/sidecars.h"
#include "tests/support/suite.h"
#include "tests/support/upgradeload.h"
#include "tests/support/windowdriver.h"
#include "views/dialogs/actiondialog.h"

#include <QLineEdit>
#include <QPushButton>
#include <QScopeGuard>

/// What holds for every action.
class ActionSafetyTest : public QObject
{
    Q_OBJECT

    static QString applied(const QString& url, const QStringList& arguments)
    {
        const Finished run = runFix(url, arguments + QStringList{"--apply"});
        return run.json()["status"].toString() + ": " + run.json()["message"].toString() + run.err;
    }

    static void openAction(WindowDriver& ui, const Database& db, const QString& id)
    {
        const Config& config = ui.fleet.config();
        (new ActionDialog(Source::resolve(db.url(), config), config, {ActionId::parse(id)}, &ui.window))->show();
    }

    static bool canRun(const WindowDriver& ui) { return ui.find<QPushButton>("runAction")->isEnabled(); }

private slots:
    void aRunKeepsToTheTablesOfItsPlan()
    {
        Database db;
        db.runFile("pg_boss_layout");
        db.runFile("river_layout");
        db.run("ALTER TABLE pgboss.job_common SET (autovacuum_enabled = off); ALTER TABLE river_job SET "
               "(autovacuum_enabled = off)");
        db.runAndFlush(
            "INSERT INTO pgboss.job (name) SELECT 'emails' FROM generate_series(1, 2000); DELETE FROM pgboss.job");
        const Fixer fixer = Source::resolve(db.url(), {}).fixer(configFrom({}));
        const Plan plan = fixer.plan({{"vacuum"}});
        db.runAndFlush("INSERT INTO river_job (kind) SELECT 'a' FROM generate_series(1, 2000); DELETE FROM river_job");
        QS_CONTAINS(fixer.plan({{"vacuum"}}).summary, "river_job");
        QCOMPARE(fixer.apply(plan, {}, [](auto&) {}).status, Result::Done);
        QCOMPARE(db.number("SELECT pg_stat_get_vacuum_count('river_job'::regclass) n"), 0);
    }

    void quittingAsksFirstAndLetsTheActionCleanUp()
    {
        Database db;
        db.runFile("pg_boss_layout");
        incidentNamed("fetch-index").stage(db);
        db.hold("reporting", "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
        WindowDriver ui(db.url());
        openAction(ui, db, "rebuild-fetch-index");
        QTRY_VERIFY_WITH_TIMEOUT(canRun(ui), 60'000);
        ui.click("runAction");
        db.waitUntil("EXISTS (SELECT FROM pg_index WHERE NOT indisvalid)");

        QVERIFY(!ui.window.close());
        ui.click("stay");
        QVERIFY(!ui.window.close());
        ui.click("quit");
        QTRY_VERIFY_WITH_TIMEOUT(!ui.window.isVisible(), 60'000);
        QCOMPARE(db.number("SELECT count(*) n FROM pg_index WHERE NOT indisvalid"), 0);
    }

    void aSettingEditedDuringPlanningNeedsANewPlan()
    {
        Database db;
        db.runFile("pg_boss_layout");
        WindowDriver ui(db.url());
        openAction(ui, db, "limit-idle-transactions:postgres");
        ui.find<QLineEdit>("timeout")->setText("90s");
        QTRY_COMPARE_WITH_TIMEOUT(ui.find<ElidedLabel>("actionStatus")->fullText(), "Plan again to use these settings.",
                                  60'000);
        QVERIFY(!canRun(ui));
        ui.click("planAgain");
        QTRY_VERIFY_WITH_TIMEOUT(canRun(ui), 60'000);
    }

    void endsASessionWithOneFreeConnectionAndOffersWhatFollows()
    {
        const auto server = startServer();
        Database db(*server);
        db.runFile("boringnode_layout");
        db.run("ALTER TABLE queue_jobs SET (autovacuum_enabled = off); CREATE ROLE app LOGIN;"
               "CREATE ROLE oncall LOGIN CONNECTION LIMIT 1 IN ROLE pg_monitor, pg_signal_backend;"
               "GRANT SELECT ON ALL TABLES IN SCHEMA public TO oncall");
        PgConnection holder(ConnectionSpec::parse(db.urlFor("app")), "reporting");
        holder.execute({"BEGIN; SELECT txid_current()"});
        db.runAndFlush(sqlFile("demo/incident_bloat"));
        db.waitUntil("SELECT n_dead_tup > 0 FROM pg_stat_user_tables WHERE relname = 'queue_jobs'");

        const Finished run = runFix(db.urlFor("oncall"), {say("terminate-session:%1", holder.backendPid()), "--apply"});
        QVERIFY2(run.code == 0, qUtf8Printable(run.out + run.err));
        QCOMPARE(run.json()["next_actions"].toArray(),
                 QJsonArray({"vacuum:public.queue_jobs", "limit-idle-transactions:app"}));
    }

    void limitsARolesIdleTransactionsAndUndoesIt()
    {
        const auto server = startServer();
        Database db(*server);
        db.runFile("fedify_layout");
        db.run("CREATE ROLE \"my app\" LOGIN");
        const auto limit = [&] {
            return PgConnection(db.spec().with("user", "my app"), "test")
                .execute({"SELECT current_setting('idle_in_transaction_session_timeout') AS value"})[0]
                .text("value");
        };
        const QString action = "limit-idle-transactions:my app";
        QS_CONTAINS(applied(db.url(), {action, "--set", "timeout=90s"}), "done:");
        QCOMPARE(limit(), "90s");
        QS_CONTAINS(applied(db.url(), {action}), "nothing-to-do:");
        QS_CONTAINS(applied(db.url(), {action, "--set", "timeout=soon"}), "The timeout must be");
        QS_CONTAINS(applied(db.url(), {action, "--set", "timeout=10min"}), "done:");
        QS_CONTAINS(applied(db.url(), {action, "--undo"}), "done:");
        QCOMPARE(limit(), "90s");
        QS_CONTAINS(applied(db.url(), {action, "--undo"}), "done:");
        QCOMPARE(limit(), "0");
    }

    void aDamagedJournalIsAnError()
    {
        Database db;
        db.runFile("fedify_layout");
        QS_CONTAINS(applied(db.url(), {"tune-autovacuum"}), "done:");
        const QString path = qEnvironmentVariable("XDG_DATA_HOME") + "/queuescope/journal.jsonl";
        const QByteArray whole = readFile(path).toUtf8();
        const auto restore = qScopeGuard([&] { writeFile(path, whole); });
        writeFile(path, "not a journal\n" + whole);
        QS_CONTAINS(applied(db.url(), {"tune-autovacuum", "--undo"}), "line 1 of the journal");
    }

    void runsThroughASessionPoolAndPastATransactionTimeout()
    {
        const auto server = startServer();
        Database db(*server);
        db.runFile("pg_boss_layout");
        incidentNamed("fetch-index").stage(db);
        const Bouncer shared(*server, "transaction", 3);
        QS_CONTAINS(applied(shared.reroute(db.url()), {"rebuild-fetch-index"}), "shares its server sessions");

        if (newestMajor() >= 17)
            db.run(say("ALTER DATABASE %1 SET transaction_timeout = '2s'", db.url().section('/', -1)));
        db.hold("reporting", say("%1BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1",
                                 newestMajor() >= 17 ? "SET transaction_timeout = 0; COMMIT; " : ""));
        const Bouncer reserved(*server, "session", 3);
        Background fix(programPath(), {"fix", reserved.reroute(db.url()), "rebuild-fetch-index", "--apply"});
        db.waitUntil("EXISTS (SELECT FROM pg_stat_activity WHERE query LIKE 'CREATE INDEX%' AND xact_start < now() - "
                     "interval '3 s')");
        db.dismiss("reporting");
        QVERIFY(fix.process().waitForFinished(60'000));
        QCOMPARE(fix.process().exitCode(), 0);
    }
};

QS_SUITE(ActionSafetyTest)
#include "tst_ActionSafety.moc"
