#include "models/stores/keychain.h"
#include "tests/support/sharedserve.h"
#include "tests/support/sidecars.h"
#include "tests/support/suite.h"
#include "tests/support/windowdriver.h"
#include "views/wall/stayawake.h"

#include <QClipboard>
#include <QComboBox>
#include <QDBusConnection>
#include <QDBusConnectionInterface>
#include <QDBusMessage>
#include <QDBusVirtualObject>
#include <QDialog>
#include <QFileInfo>
#include <QGuiApplication>
#include <QHostAddress>
#include <QLabel>
#include <QLineEdit>
#include <QMetaObject>
#include <QMultiMap>
#include <QProcess>
#include <QPushButton>
#include <QSystemTrayIcon>
#include <QTcpServer>
#include <QTemporaryDir>
#include <QVariantList>

/// Stands where a desktop's notification and screen saver services would, on a real bus.
class DesktopServices : public QDBusVirtualObject
{
public:
    QString introspect(const QString&) const override { return {}; }
    bool handleMessage(const QDBusMessage& message, const QDBusConnection& bus) override
    {
        QMetaObject::invokeMethod(this, [this, message] { calls.insert(message.member(), message.arguments()); });
        return bus.send(message.createReply(7U));
    }

    QMultiMap<QString, QVariantList> calls;
};

class DesktopTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_files;
    std::unique_ptr<Background> m_bus;
    QProcess m_keyring;
    DesktopServices m_desktop;
    const QString m_config = m_files.filePath("config.toml");

private slots:
    void initTestCase()
    {
        // With no service directories, the bus starts nothing of the user's.
        writeFile(
            m_files.filePath("bus.conf"),
            say("<busconfig><type>session</type><listen>%1</listen><policy context='default'><allow own='*'/><allow "
                "send_destination='*'/><allow receive_sender='*'/></policy></busconfig>",
                qEnvironmentVariable("DBUS_SESSION_BUS_ADDRESS"))
                .toUtf8());
        m_bus = std::make_unique<Background>(
            "dbus-daemon", QStringList{"--nofork", "--print-address", "--config-file", m_files.filePath("bus.conf")});
        qputenv("HOME", m_files.path().toUtf8());
        m_keyring.start("gnome-keyring-daemon", {"--foreground", "--unlock", "--components=secrets"});
        m_keyring.write("throwaway");
        m_keyring.closeWriteChannel();

        QDBusConnection bus = QDBusConnection::connectToBus(QDBusConnection::SessionBus, "desktop");
        QVERIFY(bus.registerService("org.freedesktop.Notifications") &&
                bus.registerService("org.freedesktop.ScreenSaver"));
        QVERIFY(bus.registerVirtualObject("/org", &m_desktop, QDBusConnection::SubPath));
        QTRY_VERIFY_WITH_TIMEOUT(bus.interface()->isServiceRegistered("org.freedesktop.secrets"), 30'000);
    }

    void cleanupTestCase()
    {
        m_keyring.terminate();
        m_keyring.waitForFinished();
    }

    void addsEditsAndRemovesSourcesWithTheirPasswordInTheKeychain()
    {
        const auto server = startServer();
        Database db(*server);
        db.runFile("fedify_layout");
        requirePassword(db, *server, "s3cret");
        // It accepts connections and never answers.
        QTcpServer dead;
        dead.listen(QHostAddress::LocalHost);
        writeFile(
            m_config,
            say("# mine\n[[source]]\nname = 'dead'\nurl = 'host=127.0.0.1 port=%1'\n", dead.serverPort()).toUtf8());
        const WindowDriver ui{QFileInfo(m_config)};

        ui.choose("addSource");
        ui.type("connection", db.urlFor("watcher:s3cret"));
        ui.click("watch");
        QS_CONTAINS(ui.find<QLabel>("testResult")->text(), "take the password out");
        ui.type("connection", db.urlFor("watcher"));
        ui.type("password", "s3cret");
        ui.type("sourceName", "prod");
        ui.click("watch");
        const auto isWell = [&ui] { return ui.fleet.monitors().back()->verdict().health == Health::Healthy; };
        QTRY_VERIFY_WITH_TIMEOUT(ui.window.windowTitle().startsWith("prod") && isWell(), 30'000);
        QVERIFY(!ui.fleet.monitors().front()->isLive());
        QTRY_VERIFY_WITH_TIMEOUT(ui.verdict().startsWith("dead: "), 30'000);
        QS_CONTAINS(readFile(m_config), "keychain = true");
        QVERIFY(!readFile(m_config).contains("s3cret"));
        QCOMPARE(runQueuescope({"check", "prod", "--for", "0s", "--config", m_config}).code, 0);
        QCOMPARE(runQueuescope({"fix", "prod", "--config", m_config}).code, 0);

        ui.choose("editSource");
        ui.type("sourceName", "main");
        ui.type("password", "s3cret");
        ui.click("watch");
        QTRY_VERIFY_WITH_TIMEOUT(ui.window.windowTitle().startsWith("main") && isWell(), 30'000);
        QCOMPARE(ui.fleet.monitors().size(), 2);

        for (int source = 0; source < 2; ++source) {
            ui.choose("removeSource");
            ui.click("confirmRemoval");
        }
        QVERIFY(ui.fleet.monitors().empty() && ui.find<QPushButton>("tryDemo")->isVisible());
        QCOMPARE(readFile(m_config).trimmed(), "# mine");
    }

    void appliesAnEditedThresholdAndNotifiesTheDesktop()
    {
        Database db;
        db.runFile("pg_boss_layout");
        db.run("INSERT INTO pgboss.queue VALUES ('<b>')");
        addBossJobs(db, "<b>", 3, 2min);
        writeFile(m_config, say("interval = '300ms'\n[notifications]\nwait = '0s'\n[[source]]\nname = 'prod'\nurl = "
                                "'%1'\n[rules.consumer-stalled]\n"
                                "enabled = false\n[rules.backlog-age]\nwarning = '1h' # agreed with support\n",
                                db.url())
                                .toUtf8());
        const WindowDriver ui{QFileInfo(m_config)};
        QTRY_VERIFY_WITH_TIMEOUT(ui.verdict().startsWith("All is well"), 30'000);

        ui.choose("thresholds");
        QCOMPARE(ui.find<QLineEdit>("backlog-age warning")->text(), "1h");
        ui.type("backlog-age warning", "soon");
        ui.click("saveThresholds");
        QS_CONTAINS(ui.find<QLabel>("thresholdResult")->text(), "rules.backlog-age.warning: expected a duration");
        ui.type("backlog-age warning", "20m");
        ui.find<QComboBox>("thresholdScope")->setCurrentText("Only <b>");
        ui.type("backlog-age warning", "1 min");
        ui.click("saveThresholds");
        QS_CONTAINS(readFile(m_config), "warning = \"20m\" # agreed with support");
        QTRY_VERIFY_WITH_TIMEOUT(m_desktop.calls.contains("Notify"), 30'000);
        QCOMPARE(m_desktop.calls.value("Notify").at(3), "Warning on prod");
        QS_CONTAINS(m_desktop.calls.value("Notify").at(4).toString(), "&lt;b&gt; is 2");
        QTRY_COMPARE(ui.find<QSystemTrayIcon>({})->toolTip(), "Queuescope: warning");
    }

    void serveUsesTheSecretsThatTheWindowPutInTheKeychain()
    {
        Database db;
        db.runFile("pg_boss_layout");
        addBossJobs(db, "emails", 40, 6min);
        WebReceiver web;
        writeFile(m_config, say("interval = '300ms'\n[notifications]\nwait = '0s'\n%1watch = false\n"
                                "[[webhook]]\nkind = 'pagerduty'\nurl = '%2'\nrouting_key = 'plain-key'\n",
                                sourceToml("paged", db.url()), web.url("pagerduty"))
                                .toUtf8());
        const WindowDriver ui{QFileInfo(m_config)};
        const Config& config = ui.fleet.config();
        ui.choose("notifications");
        ui.click("addWebhook");
        ui.type("webhook", web.url("secret-path"));
        ui.click("saveWebhook");
        QTRY_COMPARE_WITH_TIMEOUT(config.notices.webhooks.size(), 2U, 30'000);
        ui.click("Test slack");
        QTRY_COMPARE_WITH_TIMEOUT(ui.find<QLabel>("webhook slack")->text(), "The test arrived.", 30'000);
        ui.click("Edit pagerduty");
        ui.find<QComboBox>("webhook storage")->setCurrentText("In the keychain");
        ui.click("saveWebhook");
        QTRY_VERIFY_WITH_TIMEOUT(!readFile(m_config).contains("plain-key"), 30'000);
        ui.find<QDialog>({})->reject();

        ui.choose("serveSettings");
        ui.type("serveListen", "0");
        ui.click("Generate token");
        ui.click("saveServe");
        QTRY_VERIFY_WITH_TIMEOUT(config.serve.token.isSet(), 30'000);
        ui.choose("serveSettings");
        ui.click("Copy token");
        QTRY_COMPARE_WITH_TIMEOUT(QGuiApplication::clipboard()->text().size(), 48, 30'000);
        const QString token = QGuiApplication::clipboard()->text();
        QVERIFY(!readFile(m_config).contains(token) && !readFile(m_config).contains("secret-path"));

        const Background serve("env", {"XDG_DATA_HOME=" + m_files.filePath("serve"), programPath(), "serve", "paged",
                                       "--config", m_config});
        QTRY_VERIFY_WITH_TIMEOUT(web.requests("secret-path").size() > 2 && !web.requests("pagerduty").empty(), 60'000);
        QCOMPARE(web.requests("pagerduty").front().body["routing_key"], "plain-key");
        const QString url = serve.firstLine().section("/metrics", 0, 0);
        QS_CONTAINS(runQueuescope({"check", url, "--for", "0s"}, {"QUEUESCOPE_TOKEN=" + token}).out, "emails");
        const Finished headless = runQueuescope({"serve", "paged", "--config", m_config},
                                                {"DBUS_SESSION_BUS_ADDRESS=unix:path=" + m_files.filePath("none")});
        QS_CONTAINS(headless.err, "name an environment variable");

        const QString entry = config.serve.token.keychainEntry;
        ui.click("Remove token");
        ui.click("saveServe");
        QVERIFY_THROWS_EXCEPTION(Error, readKeychain(entry, {}));
    }

    void keepsTheDisplayAwake()
    {
        const StayAwake awake;
        QTRY_VERIFY_WITH_TIMEOUT(m_desktop.calls.contains("Inhibit"), 30'000);
    }
};

QS_SUITE(DesktopTest)
#include "tst_Desktop.moc"
