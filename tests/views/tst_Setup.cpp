#include "tests/support/sharedserve.h"
#include "tests/support/sidecars.h"
#include "tests/support/suite.h"
#include "tests/support/windowdriver.h"
#include "views/dialogs/actiondialog.h"

#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QGuiApplication>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTemporaryDir>
#include <QTextEdit>

/// Set-up by clicks, on a machine without a keychain. The suite Desktop has one.
class SetupTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_files;
    const QString m_config = m_files.filePath("config.toml");

    QFileInfo configWith(const QString& toml) const
    {
        writeFile(m_config, ("# mine\ninterval = '300ms'\n[notifications]\nwait = '0s'\n" + toml).toUtf8());
        return QFileInfo(m_config);
    }

    static QString text(const WindowDriver& ui, const QString& label) { return ui.find<QLabel>(label)->text(); }

    static void useVariable(const WindowDriver& ui, const QString& field, const QString& variable)
    {
        ui.find<QComboBox>(field + " storage")->setCurrentText("In a variable");
        ui.type(field + " variable", variable);
    }

private slots:
    void aWebhookIsTestedAddedRoutedAndRemoved()
    {
        Database db;
        db.runFile("pg_boss_layout");
        addBossJobs(db, "emails", 40, 6min);
        WebReceiver web;
        qputenv("OPS_URL", web.url("ops").toUtf8());
        const WindowDriver ui(configWith(sourceToml("prod", db.url())));
        const QString before = readFile(m_config);

        ui.choose("notifications");
        ui.click("addWebhook");
        ui.find<QComboBox>("webhookKind")->setCurrentText("JSON");
        ui.type("webhook", "hooks.example.com");
        ui.click("saveWebhook");
        QS_CONTAINS(text(ui, "webhookResult"), "expected a URL");
        ui.type("webhook", web.url("typed"));
        ui.click("testWebhook");
        QTRY_COMPARE_WITH_TIMEOUT(text(ui, "webhookResult"), "The test arrived.", 30'000);
        QCOMPARE(web.requests("typed").front().body["rule"], "test");
        ui.click("saveWebhook");
        QTRY_VERIFY_WITH_TIMEOUT(text(ui, "webhookResult").contains("never written to a file"), 30'000);
        for (const QString& pasted : {web.url("ops"), QString("a1b2c3d4e5f60718293a4b5c6d7e8f90")}) {
            useVariable(ui, "webhook", pasted);
            ui.click("saveWebhook");
            QS_CONTAINS(text(ui, "webhookResult"), "and not its value");
        }
        QCOMPARE(readFile(m_config), before);

        useVariable(ui, "webhook", "NO_SUCH_URL");
        QVERIFY(ui.find<QLabel>("webhook note")->isVisible());
        useVariable(ui, "webhook", "OPS_URL");
        QVERIFY(!ui.find<QLabel>("webhook note")->isVisible());
        ui.type("webhookName", "<b>ops");
        ui.type("webhookQueues", "thumbnails, billing.*");
        ui.click("saveWebhook");
        QCOMPARE(readFile(m_config), before +
                                         "\n[[webhook]]\nname = \"<b>ops\"\nkind = \"json\"\nurl_env = \"OPS_URL\"\n"
                                         "queues = [\"thumbnails\", \"billing.*\"]\n");
        QTRY_VERIFY_WITH_TIMEOUT(ui.fleet.onCall(*ui.fleet.monitors().front()).unacknowledged > 0, 60'000);
        ui.click("Test <b>ops");
        QTRY_COMPARE_WITH_TIMEOUT(text(ui, "webhook <b>ops"), "The test arrived.", 30'000);
        QCOMPARE(web.requests("ops").size(), 2U);

        ui.click("Edit <b>ops");
        ui.type("webhookQueues", "emails");
        ui.click("saveWebhook");
        QTRY_COMPARE_WITH_TIMEOUT(web.requests("ops").size(), 3U, 30'000);
        QCOMPARE(web.requests("ops").back().body["source"], "prod");

        ui.click("Remove <b>ops");
        QVERIFY(!ui.find<QPushButton>("confirmRemoval")->isDefault());
        ui.click("confirmRemoval");
        QCOMPARE(readFile(m_config), before);
        QVERIFY(ui.fleet.config().notices.webhooks.empty());
    }

    void aRunningServeSendsWhatTheWindowCannot()
    {
        Database db;
        db.runFile("pg_boss_layout");
        addBossJobs(db, "emails", 40, 6min);
        WebReceiver web;
        const WindowDriver ui(configWith(sourceToml("live", db.url())));
        const Background serve("env", {"ONLY_FOR_SERVE=" + web.url("slack"), programPath(), "serve", "--config",
                                       m_config, "--listen", "0"});
        ui.choose("notifications");
        ui.click("addWebhook");
        useVariable(ui, "webhook", "ONLY_FOR_SERVE");
        ui.click("saveWebhook");
        QTRY_COMPARE_WITH_TIMEOUT(web.requests("slack").size(), 1U, 60'000);
        QTRY_COMPARE_WITH_TIMEOUT(ui.fleet.problems(), QStringList(), 30'000);
    }

    void serveStartsOnTheSavedAddressWithATokenFromAVariable()
    {
        Database db;
        db.runFile("pg_boss_layout");
        const WindowDriver ui(configWith(sourceToml("prod", db.url())));
        ui.choose("serveSettings");
        ui.type("serveListen", "0.0.0.0:9187");
        QS_CONTAINS(text(ui, "serveAdvice"), "With no token");
        ui.type("serveListen", "somewhere");
        ui.click("saveServe");
        QS_CONTAINS(text(ui, "serveResult"), "expected ADDRESS:PORT");
        ui.type("serveListen", "127.0.0.1:0");
        useVariable(ui, "token", "TEAM_TOKEN");
        ui.click("Generate token");
        ui.click("saveServe");
        QS_CONTAINS(text(ui, "serveResult"), "copy the new token");
        ui.click("Copy token");
        ui.click("saveServe");
        const QString line = QGuiApplication::clipboard()->text();
        const QString token = line.section('=', 1);
        QS_CONTAINS(readFile(m_config), "[serve]\nlisten = \"127.0.0.1:0\"\ntoken_env = \"TEAM_TOKEN\"\n");

        const Background serve("env", {line, programPath(), "serve", "--config", m_config});
        const QString url = serve.firstLine().section("/metrics", 0, 0);
        QVERIFY(QUrl(url).port() != 9187);
        QCOMPARE(runQueuescope({"check", url, "--for", "0s"}, {"QUEUESCOPE_TOKEN=" + token}).code, 0);
        QCOMPARE(runQueuescope({"check", url, "--for", "0s"}, {"QUEUESCOPE_TOKEN=x" + token}).code, 3);

        ui.choose("serveSettings");
        ui.click("Remove token");
        ui.click("saveServe");
        QVERIFY(!readFile(m_config).contains("token"));
    }

    void anOwnTableGetsARetryAndIsRemoved()
    {
        Database db;
        db.runFile("pg_boss_layout");
        db.run("CREATE TABLE outbox (key serial PRIMARY KEY, status text, \"Tries\" int);"
               "INSERT INTO outbox (status, \"Tries\") SELECT CASE WHEN n > 3 THEN 'new' ELSE 'dead' END, n FROM "
               "generate_series(1, 5) n");
        const WindowDriver ui(configWith(
            sourceToml("prod", db.url()) +
            "\n[[system]]\nname = 'outbox'\ntable = 'public.outbox'\nready = \"status = 'new'\" # agreed\n"));
        const SourceView& monitor = *ui.fleet.monitors().front();
        QTRY_COMPARE_WITH_TIMEOUT(monitor.queues().size(), 4U, 30'000);

        ui.choose("ownTables");
        ui.click("Edit outbox");
        QCOMPARE(ui.find<QLineEdit>("ready")->text(), "status = 'new'");
        ui.type("failed", "status = 'dead'");
        ui.click("proposeRetry");
        QCOMPARE(ui.find<QLineEdit>("retry")->text(), "status = 'new'");
        QTRY_VERIFY_WITH_TIMEOUT(text(ui, "previewNote").contains("\"id\" does not exist"), 30'000);
        ui.type("id", "key");
        ui.type("retry", "status = 'new', \"Tries\" = 'none'");
        QTRY_VERIFY_WITH_TIMEOUT(text(ui, "previewNote").contains("invalid input syntax for type integer"), 30'000);
        ui.type("retry", "status = 'new', \"Tries\" = 0");
        QTRY_VERIFY_WITH_TIMEOUT(ui.find<QPushButton>("saveTable")->isEnabled(), 30'000);
        ui.click("saveTable");
        QS_CONTAINS(readFile(m_config), "ready = \"status = 'new'\" # agreed\n");

        const QString retried = "SELECT count(*) n FROM outbox WHERE status = 'new' AND \"Tries\" = 0";
        const QStringList retry{"jobs", "prod", "--config", m_config, "--queue", "outbox", "--retry", "--apply"};
        QCOMPARE(runQueuescope(retry).code, 0);
        QCOMPARE(db.number(retried), 3);
        QCOMPARE(runQueuescope(retry + QStringList{"--undo"}).code, 0);
        QCOMPARE(db.number("SELECT sum(\"Tries\") n FROM outbox WHERE status = 'dead'"), 6);

        ui.click("Remove outbox");
        ui.click("confirmRemoval");
        QVERIFY(!readFile(m_config).contains("system"));
        QTRY_COMPARE_WITH_TIMEOUT(monitor.queues().size(), 3U, 30'000);
    }

    void aDeleteIsConfirmedByARedButtonThatCountsItsJobs()
    {
        Database db;
        db.runFile("pg_boss_layout");
        addBossJobs(db, "emails", 2036, 1min);
        WindowDriver ui(db.url());
        (new ActionDialog(ui.fleet.monitors().front()->source(), ui.fleet.config(), {{"delete-jobs", "emails"}},
                          &ui.window))
            ->show();
        const auto* run = ui.find<QPushButton>("runAction");
        QTRY_COMPARE_WITH_TIMEOUT(run->text(), "Delete 2,048 jobs", 30'000);
        QVERIFY(run->property("danger").toBool() && !run->property("primary").toBool());
        QVERIFY(!run->isDefault() && !run->autoDefault());
        const auto* body = ui.find<QTextEdit>("actionBody");
        QTRY_VERIFY(body->viewport()->height() <= body->document()->size().height() + 4);
    }

    void aSourceThatAServeShowsIsNotWatchedTwice()
    {
        Database db;
        db.runFile("pg_boss_layout");
        Database namesake;
        namesake.runFile("fedify_layout");
        Database served;
        served.runFile("fedify_layout");
        SharedServe serve(sourceToml("theirs", db.url()) + sourceToml("social", served.url()));
        const WindowDriver ui(configWith(sourceToml("mine", db.url()) + sourceToml("social", namesake.url()) +
                                         sourceToml("team", serve.url()) +
                                         say("password_command = 'echo %1'\n", SharedServe::token)));
        const auto live = [&] {
            QStringList names;
            for (const SourceView* monitor : ui.fleet.monitors()) {
                if (monitor->isLive())
                    names << monitor->source().name;
            }
            names.sort();
            return names.join(' ');
        };
        QTRY_COMPARE_WITH_TIMEOUT(live(), "social social theirs", 30'000);
        QCOMPARE(ui.fleet.monitors().size(), 3U);
        ui.choose("thresholds");
        QS_CONTAINS(text(ui, "servedSources"), "theirs, social are watched by serve");

        serve.stop();
        QTRY_COMPARE_WITH_TIMEOUT(live(), "mine social", 30'000);
        serve.start();
        QTRY_COMPARE_WITH_TIMEOUT(live(), "social social theirs", 30'000);
    }
};

QS_SUITE(SetupTest)
#include "tst_Setup.moc"
