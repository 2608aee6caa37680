#include "models/files/files.h"
#include "models/history/archive.h"
#include "models/monitor/recorder.h"
#include "models/remote/protocol.h"
#include "tests/support/sidecars.h"
#include "tests/support/suite.h"
#include "tests/support/windowdriver.h"
#include "views/charts/chartstack.h"

#include <QClipboard>
#include <QDialog>
#include <QFile>
#include <QFileDialog>
#include <QFileInfo>
#include <QGuiApplication>
#include <QImage>
#include <QJsonObject>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTemporaryDir>
#include <QTextEdit>
#include <QUrl>

class ServeTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> m_home;
    const QString m_oddName = "<!channel> \"a\\b\"\n<script>=1";

    QString configWith(const Database& db, const QString& more = {}) const
    {
        const QString path = m_home->filePath("config.toml");
        writeFile(path, say("interval = '300ms'\n[[source]]\nname = 'prod'\nurl = '%1'\n%2", db.url(), more).toUtf8());
        return path;
    }

    static std::unique_ptr<Background> serve(const QString& config)
    {
        return std::make_unique<Background>(programPath(),
                                            QStringList{"serve", "--config", config, "--listen", "127.0.0.1:0"});
    }

    /// A backlog that is 6 min old, with its cause.
    void stall(Database& db) const
    {
        db.runFile("pg_boss_layout");
        db.run("INSERT INTO pgboss.queue VALUES ($1)", {m_oddName});
        addBossJobs(db, m_oddName, 40, 6min);
    }

private slots:
    void init()
    {
        m_home = std::make_unique<QTemporaryDir>();
        qputenv("XDG_DATA_HOME", m_home->path().toUtf8());
    }

    void servesMetricsThatPromtoolAccepts()
    {
        const auto server = startServer();
        Database db(*server);
        stall(db);
        WebReceiver web;
        const QString config =
            configWith(db, say("[notifications]\nheartbeat_url = '%1'\nheartbeat_every = '1s'", web.url("beat")));
        const auto served = serve(config);
        QS_CONTAINS(served->firstLine(), "http://127.0.0.1:");
        QTRY_VERIFY_WITH_TIMEOUT(httpGet(served->firstLine()).contains("rule=\"backlog-age\""), 60'000);

        const Finished check = runQueuescope({"check", "--config", config, "--for", "2s", "--format", "prometheus"});
        for (const QString& text : {httpGet(served->firstLine()), check.out}) {
            QS_CONTAINS(text, "queue=\"<!channel> \\\"a\\\\b\\\"\\n<script>=1\",state=\"ready\"} 40\n");
            writeFile(m_home->filePath("metrics"), text.toUtf8());
            const Finished lint =
                runProgram("sh", {"-c", "promtool check metrics < \"$0\"", m_home->filePath("metrics")});
            QVERIFY2(lint.code == 0, qUtf8Printable(lint.out + lint.err));
        }
        QTRY_VERIFY_WITH_TIMEOUT(web.requests("beat").size() >= 2, 30'000);

        const Finished taken =
            runQueuescope({"serve", "--config", config, "--listen", say("%1", QUrl(served->firstLine()).port())});
        QS_CONTAINS(taken.err, "cannot listen on 127.0.0.1");
        server->stop();
        QTRY_VERIFY_WITH_TIMEOUT(httpGet(served->firstLine()).contains("queuescope_source_up{source=\"prod\"} 0"),
                                 30'000);
        QVERIFY(!httpGet(served->firstLine()).contains("queuescope_queue_jobs"));
        QCOMPARE(served->stop().code, 0);
    }

    void sendsOneNoticeForAnIncidentAndOneForItsEnd()
    {
        Database db;
        stall(db);
        WebReceiver web;
        web.refusals = {{"slack", {429}}, {"pd", {500, 503}}, {"gone", {400}}};
        qputenv("ROUTING", "key-in-the-environment");
        const QString config = configWith(
            db, say("[notifications]\nwait = '6s'\n[[webhook]]\nkind = 'slack'\nurl = '%1'\n"
                    "[[webhook]]\nkind = 'pagerduty'\nurl = '%2'\nrouting_key_env = 'ROUTING'\n"
                    "[[webhook]]\nkind = 'json'\nurl = '%3'\n[[webhook]]\nname = 'gone'\nkind = 'json'\nurl = '%4'\n",
                    web.url("slack"), web.url("pd"), web.url("json"), web.url("gone")));
        const auto first = serve(config);
        const auto second = serve(config);
        QTRY_VERIFY_WITH_TIMEOUT(web.requests("pd").size() == 3 && web.requests("slack").size() == 2, 60'000);
        QTest::qWait(1500);
        QString log = first->stop().err;
        db.run("DELETE FROM pgboss.job");
        QTRY_VERIFY_WITH_TIMEOUT(web.requests("pd").size() == 4 && web.requests("slack").size() == 3 &&
                                     web.requests("json").size() == 2 && web.requests("gone").size() == 2,
                                 90'000);
        log += second->stop().err;

        const auto json = web.requests("json");
        QCOMPARE(json[0].body["rule"], "consumer-stalled");
        QS_CONTAINS(json[0].body["detail"].toString(), "Symptom: " + m_oddName);
        QCOMPARE(json[1].body["event"], "resolve");
        QCOMPARE(json[1].body["id"], json[0].body["id"]);

        const auto pd = web.requests("pd");
        QCOMPARE(pd[2].body, pd[0].body);
        QCOMPARE(pd[2].contentType, "application/json");
        QCOMPARE(pd[2].body["event_action"], "trigger");
        QCOMPARE(pd[2].body["payload"]["source"], "prod");
        QCOMPARE(pd[3].body, QJsonObject({{"routing_key", "key-in-the-environment"},
                                          {"event_action", "resolve"},
                                          {"dedup_key", pd[2].body["dedup_key"]}}));

        const auto slack = web.requests("slack");
        QVERIFY(slack[1].at - slack[0].at >= 3s);
        QS_CONTAINS(slack[1].body["text"].toString(), "&lt;!channel&gt;");
        QCOMPARE(slack[1].body["blocks"][1]["text"]["type"], "plain_text");
        QS_CONTAINS(slack[2].body["text"].toString(), "Resolved on prod");

        QS_CONTAINS(log, "The webhook gone failed: HTTP 400");
        for (const QString& text : {log, readFile(dataPath("notices.json"))})
            QVERIFY(!text.contains("key-in-the-environment") && !text.contains(web.url({})));
    }

    void acknowledgesAndSilencesAcrossRestarts()
    {
        Database db;
        stall(db);
        WebReceiver web;
        const QFileInfo config(configWith(
            db, say("[notifications]\nwait = '3s'\n[[webhook]]\nkind = 'json'\nurl = '%1'", web.url("json"))));
        const auto label = [](const WindowDriver& ui, const char* button) {
            return ui.find<QPushButton>(button)->text();
        };
        {
            const WindowDriver ui(config);
            ui.choose("For 1 hour");
            QTRY_VERIFY_WITH_TIMEOUT(label(ui, "silence").startsWith("Silenced until"), 30'000);
        }
        {
            const WindowDriver ui(config);
            QTRY_VERIFY_WITH_TIMEOUT(label(ui, "silence").startsWith("Silenced until") &&
                                         ui.find<QPushButton>("acknowledge")->isEnabled(),
                                     30'000);
            QTest::qWait(5000);
            QVERIFY(web.requests("json").empty());
            ui.choose("End the silence");
            QTRY_COMPARE_WITH_TIMEOUT(web.requests("json").size(), 1, 30'000);
            ui.click("acknowledge");
            QTRY_COMPARE_WITH_TIMEOUT(web.requests("json").size(), 2, 30'000);
            QCOMPARE(web.requests("json")[1].body["event"], "acknowledge");
            QTest::qWait(1000);
        }
        const WindowDriver ui(config);
        QTRY_VERIFY_WITH_TIMEOUT(
            ui.find<QPushButton>("acknowledge")->isVisible() && ui.verdict().contains("No job has been taken"), 30'000);
        QCOMPARE(label(ui, "acknowledge"), "Acknowledged by " + thisUser());

        ui.choose("notifications");
        ui.click("sendTest");
        QTRY_COMPARE_WITH_TIMEOUT(ui.find<QLabel>("webhook json")->text(), "The test arrived.", 30'000);
        QCOMPARE(web.requests("json").size(), 4);
        QCOMPARE(web.requests("json")[2].body["rule"], "test");
    }

    void showsAndReportsAnIncidentFromBeforeAKill()
    {
        const auto server = startServer();
        Database db(*server);
        stall(db);
        const QString config = configWith(db);
        const auto served = serve(config);
        QTRY_VERIFY_WITH_TIMEOUT(recordedReport(db.url()).contains("backlog-age"), 60'000);
        QCOMPARE(runQueuescope({"fix", db.url(), "tune-autovacuum", "--apply"}).code, 0);
        db.run("DELETE FROM pgboss.job");
        QTRY_VERIFY_WITH_TIMEOUT(!httpGet(served->firstLine()).contains("rule=\"backlog-age\""), 60'000);

        // While serve still records.
        const WindowDriver ui{QFileInfo(config)};
        QTRY_VERIFY_WITH_TIMEOUT(
            ui.tableText("Recent alerts").contains("backlog-age") && ui.verdict().startsWith("All is well"), 30'000);
        served->process().kill();
        auto* alerts = ui.find<TableView>("Recent alerts");
        const auto rows = alerts->model()->match(alerts->model()->index(0, 2), Qt::DisplayRole, "backlog-age");
        QTest::mouseClick(alerts->viewport(), Qt::LeftButton, {}, alerts->visualRect(rows.at(0)).center());
        const auto peak = [&] {
            double highest = 0;
            for (const QPointF& point : ui.find<ChartStack>("charts")->plotted("ready"))
                highest = std::max(highest, point.y());
            return highest;
        };
        QTRY_COMPARE_WITH_TIMEOUT(peak(), 40.0, 30'000);
        QS_CONTAINS(ui.find<QTextEdit>("Evidence")->toPlainText(), "consumer-stalled");
        QS_CONTAINS(ui.find<QTextEdit>("Evidence")->toPlainText(), "ready\n40");

        ui.choose("copySummary");
        QS_CONTAINS(QGuiApplication::clipboard()->text(), "`No job has been taken from <!channel>");
        const auto saved = [&](const char* action, const QString& name) {
            ui.choose(action);
            auto* dialog = ui.find<QFileDialog>({});
            dialog->findChild<QLineEdit*>("fileNameEdit")->setText(m_home->filePath(name));
            static_cast<QDialog*>(dialog)->accept();
            return QTest::qWaitFor([&] { return QFile::exists(m_home->filePath(name)); }, 30'000)
                       ? m_home->filePath(name)
                       : QString();
        };
        QS_CONTAINS(readFile(saved("saveCsv", "a.csv")),
                    "\"<!channel> \"\"a\\b\"\"\n<script>=1\",ready,40,40,exact\r\n");
        QVERIFY(QImage(saved("savePng", "a.png")).width() > 1000);
        const QString fromWindow = readFile(saved("saveReport", "a.html"));

        server->stop();
        const Finished report =
            runQueuescope({"report", "prod", "--config", config, "--last", "2h", "--out", m_home->filePath("b.html")});
        QVERIFY2(report.code == 0, qUtf8Printable(report.err));
        for (const QString& html : {fromWindow, readFile(m_home->filePath("b.html"))}) {
            for (const char* part : {"Root cause: consumer-stalled", "Symptom: backlog-age", "resolved after",
                                     "<svg class='plot'", "Proof", "&lt;script&gt;"})
                QVERIFY2(html.contains(part), part);
            QVERIFY(!html.contains("<script") && !html.contains("http://") && !html.contains("https://"));
        }
        const Finished none =
            runQueuescope({"report", server->url("other"), "--last", "2h", "--out", m_home->filePath("c.html")});
        QS_CONTAINS(none.err, "there is no history of other@");
    }

    void reportsATimedWatch()
    {
        Database db;
        stall(db);
        QCOMPARE(runQueuescope({"report", db.url(), "--for", "3s", "--out", m_home->filePath("r.html")}).code, 0);
        QS_CONTAINS(readFile(m_home->filePath("r.html")), "Root cause: consumer-stalled");
    }

    void watchesOnWhenTheDiskIsFull()
    {
        Database db;
        stall(db);
        WebReceiver web;
        const QString config = configWith(
            db, say("[notifications]\nwait = '1s'\n[[webhook]]\nkind = 'json'\nurl = '%1'", web.url("json")));
        // No file can grow at all.
        Background served("sh", {"-c", "trap '' XFSZ; ulimit -f 0; exec \"$0\" serve --listen 0 --config \"$1\"",
                                 programPath(), config});
        QTRY_COMPARE_WITH_TIMEOUT(web.requests("json").size(), 1, 60'000);
        QS_CONTAINS(httpGet(served.firstLine()), "state=\"ready\"} 40");
        QS_CONTAINS(served.stop().err, "History is not being kept");
    }
};

QS_SUITE(ServeTest)
#include "tst_Serve.moc"
