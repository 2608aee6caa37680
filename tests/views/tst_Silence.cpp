#include "models/files/files.h"
#include "models/history/archive.h"
#include "models/monitor/recorder.h"
#include "tests/support/suite.h"
#include "tests/support/tcpproxy.h"
#include "tests/support/windowdriver.h"

#include <QRegularExpression>
#include <QTemporaryDir>

/// Faults of the network and of this machine's clock.
class SilenceTest : public QObject
{
    Q_OBJECT

    static QString through(const QString& url, const PgServer& server, const TcpProxy& proxy)
    {
        return QString(url).replace(say(":%1/", server.port()), say(":%1/", proxy.port()));
    }

private slots:
    void aSilentConnectionIsNoticedWhileTheWindowWorks_data()
    {
        QTest::addColumn<Seconds>("interval");
        QTest::newRow("often") << Seconds(300ms);
        QTest::newRow("rarely") << Seconds(5min);
    }

    void aSilentConnectionIsNoticedWhileTheWindowWorks()
    {
        QFETCH(Seconds, interval);
        const auto server = startServer();
        Database db(*server);
        db.runFile("fedify_layout");
        TcpProxy proxy(server->port());
        WindowDriver ui;
        Config config = ui.fleet.config();
        config.interval = interval;
        ui.fleet.addMonitor(Source::resolve(through(db.url(), *server, proxy), config), config);
        QTRY_VERIFY_WITH_TIMEOUT(ui.verdict().startsWith("All is well"), 30'000);

        proxy.setSilent(true);
        ui.window.showPage("jobs");
        ui.window.showPage("charts");
        QTRY_VERIFY_WITH_TIMEOUT(ui.verdict().contains("no answer from"), 30'000);
        proxy.setSilent(false);
        QTRY_VERIFY_WITH_TIMEOUT(ui.verdict().startsWith("All is well"), 60'000);
    }

    void aSilentHostGivesWayToTheNext()
    {
        const auto server = startServer();
        Database db(*server);
        db.runFile("fedify_layout");
        TcpProxy proxy(server->port());
        proxy.setSilent(true);
        Watch watch(say("host=127.0.0.1,127.0.0.1 port=%1,%2 user=postgres dbname=%3", proxy.port(), server->port(),
                        db.url().section('/', -1)));
        QVERIFY(watch.until([&] { return watch.sample().isConnected(); }));
    }

    void aClockThatIsOffOrJumpsBendsNoFigure()
    {
        const QStringList found = runProgram("sh", {"-c", "ls /usr/lib/*/faketime/libfaketimeMT.so.1"}).out.split('\n');
        if (qEnvironmentVariableIsSet("QUEUESCOPE_SANITIZER"))
            QSKIP("libfaketime and the sanitizers both take over the clock");
        QVERIFY(!found.first().isEmpty());
        Database db;
        db.runFile("fedify_layout");
        db.run("INSERT INTO fedify_message_v2 (message) VALUES ('1')");
        const QTemporaryDir files;
        const auto setClock = [&](const char* offset) { saveFile(files.filePath("clock"), offset); };
        setClock("+5h");
        Background served("env",
                          {"LD_PRELOAD=" + found.first(), "FAKETIME_TIMESTAMP_FILE=" + files.filePath("clock"),
                           "FAKETIME_NO_CACHE=1", "FAKETIME_DONT_FAKE_MONOTONIC=1", "FAKETIME_FORCE_MONOTONIC_FIX=0",
                           programPath(), "serve", db.url(), "--interval", "300ms", "--listen", "0"});
        const auto metric = [&](const QString& name) {
            const auto match =
                QRegularExpression(say("\nqueuescope_%1.*\\} (\\S+)", name)).match(httpGet(served.firstLine()));
            return match.hasMatch() ? match.captured(1).toDouble() : -1;
        };

        // To a program, sleep is the wall clock jumping ahead of the steady one.
        int jobs = 1;
        for (const char* offset : {"+5h", "+6h", "-3h"}) {
            setClock(offset);
            db.run("INSERT INTO fedify_message_v2 (message) VALUES ('1')");
            ++jobs;
            QTRY_COMPARE_WITH_TIMEOUT(metric("queue_jobs\\{.*\"ready\""), jobs, 30'000);
            QTest::qWait(1000);
            QVERIFY(metric("queue_oldest_ready_seconds") < 200 && metric("queue_jobs_in_per_second") < 50);
        }
        served.stop();

        Archive archive(Recorder::path(), 1 << 30);
        const QString key = Source::resolve(db.url(), {}).key();
        const Series ready =
            archive.recall(key, archive.queues(key).at(0), {clockNow() + 4h, clockNow() + 7h}).series[Metric::Ready];
        QVERIFY(ready.at(clockNow() + 330min).isGap());
        QVERIFY(ready.over({clockNow() + 4h, clockNow() + 7h}, 10).size() >= 4);
    }
};

QS_SUITE(SilenceTest)
#include "tst_Silence.moc"
