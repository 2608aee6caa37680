#include "models/history/historyfile.h"
#include "tests/support/sharedserve.h"
#include "tests/support/suite.h"

#include <sys/stat.h>

#include <csignal>

/// The program ends with its own exit code, whatever its threads are waiting for.
class CleanExitTest : public QObject
{
    Q_OBJECT

private slots:
    void itWaitsForWhatIsStillToBeWritten()
    {
        Database db;
        db.runFile("fedify_layout");
        SharedServe serve(sourceToml("prod", db.url()));
        QTRY_VERIFY_WITH_TIMEOUT(serve.get("/metrics").contains("queuescope_queue_"), 30'000);
        QCOMPARE(SharedServe::client({"report", serve.url(), "--last", "1h", "--out", serve.home() + "/r"}).code, 0);
        const QString path = serve.home() + "/queuescope/history.sqlite";
        HistoryFile(path).transaction(true, [&] {
            QCOMPARE(SharedServe::client({"mark", serve.url(), "the last word"}).err, "");
            kill(static_cast<pid_t>(serve.pid()), SIGTERM);
            // Its port closes first. The disk then stays slow for longer than an object's owner waits.
            QTRY_VERIFY_WITH_TIMEOUT(serve.get("/metrics").isEmpty(), 30'000);
            QTest::qSleep(1000);
        });
        const Finished ended = serve.stop();
        QCOMPARE(ended.code, 0);
        QVERIFY2(!ended.err.contains("may be missing"), qUtf8Printable(ended.err));
        const auto marks = Archive(path, 1 << 30).marks(Source::resolve(db.url(), {}).key());
        QCOMPARE(marks.size(), 1U);
        QS_CONTAINS(marks.front().label, "the last word");
    }

    void aDiskThatHangsDoesNotKeepItAlive()
    {
        Database db;
        db.runFile("fedify_layout");
        const QTemporaryDir home;
        QVERIFY(QDir(home.path()).mkdir("queuescope"));
        // Opening a pipe that nobody writes to never returns.
        QCOMPARE(mkfifo(qUtf8Printable(home.filePath("queuescope/notices.json")), 0600), 0);
        Background serve("env", {"XDG_DATA_HOME=" + home.path(), programPath(), "serve", db.url(), "--listen", "0"});
        QTRY_VERIFY_WITH_TIMEOUT(httpGet(serve.firstLine()).contains("queuescope_queue_"), 30'000);
        const Finished ended = serve.stop();
        QCOMPARE(ended.code, 0);
        QS_CONTAINS(ended.err, "may be missing");
    }

    void aNameServerThatHangsDoesNotKeepItAlive_data()
    {
        QTest::addColumn<QString>("place");
        QTest::addColumn<QString>("said");
        QTest::newRow("its own look-up") << "host=localhost port=%1 connect_timeout=1"
                                         << "no answer to the look-up";
        QTest::newRow("Qt's") << "http://localhost:%1"
                              << "does not answer";
    }

    void aNameServerThatHangsDoesNotKeepItAlive()
    {
        QFETCH(QString, place);
        QFETCH(QString, said);
        const Database db;
        const QTemporaryDir files;
        // The C library reads this file at its first look-up.
        QCOMPARE(mkfifo(qUtf8Printable(files.filePath("host.conf")), 0600), 0);
        const Finished run = runQueuescope({"check", place.arg(QUrl(db.url()).port()), "--for", "0s"},
                                           {"RESOLV_HOST_CONF=" + files.filePath("host.conf"), "QUEUESCOPE_TOKEN=any"});
        QCOMPARE(run.code, 3);
        QS_CONTAINS(run.err, said);
    }
};

QS_SUITE(CleanExitTest)
#include "tst_CleanExit.moc"
