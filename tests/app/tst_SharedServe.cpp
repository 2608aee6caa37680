#include "models/remote/protocol.h"
#include "tests/support/browser.h"
#include "tests/support/sharedserve.h"
#include "tests/support/suite.h"

#include <QJsonDocument>
#include <QTcpServer>
#include <QTcpSocket>

/// The API, as the command line and a browser use it.
class SharedServeTest : public QObject
{
    Q_OBJECT

    static constexpr auto wallToken = "0123456789abcdef-wall";

    static void failWithPrivateError(Database& db)
    {
        db.runFile("pg_boss_layout");
        db.run(
            "INSERT INTO pgboss.job (name, state, started_on, completed_on, output) SELECT 'emails', 'failed', now(), "
            "now(), jsonb_build_object('message', 'no such user ann') FROM generate_series(1, 50)");
    }

    static QString firstSourcePath(const SharedServe& serve)
    {
        const QByteArray list = serve.get("/api/1/sources");
        return "/api/1/sources/" + decodeMessage<SourceList>(list.mid(list.indexOf("\r\n\r\n"))).sources.at(0).id;
    }

private slots:
    void commandsSeeWhatServeSeesAndOpenNoConnection()
    {
        const auto server = startServer();
        Database first(*server);
        Database second(*server);
        failWithPrivateError(first);
        second.runFile("fedify_layout");
        SharedServe serve(sourceToml("prod", first.url()) + sourceToml("social", second.url()));
        QTRY_VERIFY_WITH_TIMEOUT(serve.get("/metrics").contains("failure-spike"), 60'000);
        const QString sessions = "SELECT sum(sessions)::bigint n FROM pg_stat_database";
        const qint64 before = newestMajor() >= 14 ? first.number(sessions) : 0;

        const Finished check = SharedServe::client({"check", serve.url(), "--for", "1s", "--format", "json"});
        QCOMPARE(check.code, 1);
        QCOMPARE(check.source()["name"].toString(), "prod");
        QCOMPARE(check.json()["sources"][1]["queues"][0]["system"].toString(), "fedify");
        QS_CONTAINS(check.source()["alerts"][0]["summary"].toString(), "no such user ann");
        QCOMPARE(check.source()["alerts"][0]["evidence"]["failed_last_minute"].toInt(), 50);
        QVERIFY(check.source()["checks"].toArray().size() > 30);

        const QTemporaryDir files;
        QCOMPARE(SharedServe::client({"mark", serve.url(), "deploy <v42>"}).err, "");
        QCOMPARE(SharedServe::client({"report", serve.url(), "--last", "1h", "--out", files.filePath("r")}).err, "");
        QS_CONTAINS(readFile(files.filePath("r")), "deploy &lt;v42&gt; (" + thisUser());
        QS_CONTAINS(readFile(files.filePath("r")), "50 jobs failed.");
        for (const QStringList& more : {QStringList{"--page", "charts"}, QStringList{"--wall"}})
            QCOMPARE(SharedServe::client(
                         QStringList{"snapshot", serve.url(), "--for", "1s", "--out", files.filePath("s")} + more)
                         .code,
                     0);
        QS_CONTAINS(SharedServe::client({"jobs", serve.url()}).err, "never pass through serve");
        QCOMPARE(SharedServe::client({"fix", serve.url()}).code, 3);
        if (newestMajor() >= 14)
            QCOMPARE(first.number(sessions), before);
    }

    void eachTokenAllowsOnlyItsOwn()
    {
        Database db;
        failWithPrivateError(db);
        SharedServe serve(say("wall_token = '%1'\n%2", wallToken, sourceToml("prod", db.url())));
        QTRY_VERIFY_WITH_TIMEOUT(serve.get("/metrics").contains("failure-spike"), 60'000);
        const QString source = firstSourcePath(serve);
        QS_CONTAINS(serve.get(source + "/live"), "no such user ann");
        QS_CONTAINS(serve.get(source + "/live", "wrong"), "401");
        QS_CONTAINS(serve.get(source + "/live", wallToken), "403");
        const QByteArray shown = serve.get(source + "/live?view=public", wallToken);
        QVERIFY(shown.contains("50 jobs of emails failed") && !shown.contains("user ann"));
        QS_CONTAINS(
            serve.exchange(
                say("POST %1/commands?view=public HTTP/1.1\r\nAuthorization: Bearer %2\r\nContent-Length: 2\r\n\r\n{}",
                    source, wallToken)
                    .toUtf8()),
            "403");
        QS_CONTAINS(serve.get("/api/2/sources"), "speaks protocol version 1, and cannot serve version 2");
        QS_CONTAINS(serve.get("/wall"), "404");

        const Finished wrong = runQueuescope({"check", serve.url()}, {"QUEUESCOPE_TOKEN=not-the-token-at-all"});
        QCOMPARE(wrong.code, 3);
        QS_CONTAINS(wrong.err, "the token is wrong");
        QS_CONTAINS(runQueuescope({"check", serve.url()}).err, "there is no token");
        // Refused before any look-up, and the name can never exist.
        QS_CONTAINS(SharedServe::client({"check", "http://serve.invalid"}).err, "would go in clear");
        const QString log = serve.stop().err + wrong.err;
        QVERIFY(!log.contains("0123456789") && !log.contains("not-the-token"));

        const QTemporaryDir files;
        writeFile(files.filePath("c"), "[serve]\ntoken = 'short'");
        QS_CONTAINS(runQueuescope({"serve", db.url(), "--config", files.filePath("c"), "--listen", "0"}).err,
                    "too short");
        const Background plain(programPath(), {"serve", db.url(), "--listen", "0"});
        QS_CONTAINS(SharedServe::client({"check", plain.firstLine()}).err, "it has no API");
    }

    void refusesPastItsLimitsAndOutlastsSlowClients()
    {
        Database db;
        db.runFile("fedify_layout");
        SharedServe serve(sourceToml("prod", db.url()));
        const QString source = firstSourcePath(serve);
        const auto post = [&](const QByteArray& body) {
            return serve.exchange(
                say("POST %1/commands HTTP/1.1\r\nAuthorization: Bearer %2\r\nContent-Length: %3\r\n\r\n", source,
                    SharedServe::token, body.size())
                    .toUtf8() +
                body);
        };
        QS_CONTAINS(post(QByteArray(300'000, ' ')), "413");
        QS_CONTAINS(post(QByteArray(100'000, '[')), "too deeply nested");
        QS_CONTAINS(post("{\"kind\": 9}"), "is not known");
        QS_CONTAINS(post("{\"kind\": 2, \"text\": \"x\"}"), "who does this");
        QS_CONTAINS(serve.get(source + "/history?from=1&to=1790000000"), "at most 30 days");

        std::vector<QTcpSocket> slow(600);
        for (QTcpSocket& socket : slow) {
            socket.connectToHost(QHostAddress::LocalHost, static_cast<quint16>(serve.port()));
            QVERIFY(socket.waitForConnected());
            socket.write("GET /metr");
            socket.flush();
        }
        QS_CONTAINS(serve.get("/metrics"), "503");
        for (size_t i = 0; i < 20; ++i)
            slow[i].abort();
        QTRY_COMPARE_WITH_TIMEOUT(SharedServe::client({"check", serve.url(), "--for", "0s"}).code, 0, 20'000);
    }

    void speaksTls()
    {
        Database db;
        db.runFile("fedify_layout");
        const QTemporaryDir files;
        runProgram("openssl", {"req", "-new", "-x509", "-nodes", "-subj", "/CN=localhost", "-keyout",
                               files.filePath("key"), "-out", files.filePath("crt")});
        const SharedServe serve(say("tls_certificate = '%1'\ntls_key = '%2'\n%3", files.filePath("crt"),
                                    files.filePath("key"), sourceToml("prod", db.url())));
        const QString url = say("https://localhost:%1", serve.port());
        QCOMPARE(SharedServe::client({"check", url + "?ca=" + files.filePath("crt"), "--for", "1s"}).err, "");
        QS_CONTAINS(SharedServe::client({"check", url, "--for", "0s"}).err, "SSL handshake failed");
    }

    void goesOnWhenItsDefaultPortIsTaken()
    {
        Database db;
        db.runFile("fedify_layout");
        QTcpServer other;
        if (!other.listen(QHostAddress::LocalHost, 9187))
            QSKIP("another program has the port");
        QProcess serve;
        serve.start(programPath(), {"serve", db.url(), "--interval", "200ms"});
        QString log;
        QTRY_VERIFY_WITH_TIMEOUT((log += serve.readAllStandardError()).contains("All is well"), 30'000);
        QS_CONTAINS(log, "has no port");
        other.close();
        QTRY_VERIFY_WITH_TIMEOUT((log += serve.readAllStandardOutput()).contains(":9187/metrics"), 30'000);
        serve.terminate();
        QVERIFY(serve.waitForFinished());
    }

    void aBrowserShowsTheWallAndGoesGreyWithoutIt()
    {
        const QString oddToken = "a&b=c %41+#é😀\"<100%>/?`0123";
        Database db;
        failWithPrivateError(db);
        SharedServe serve(say("wall = true\nwall_token = '%1'\n%2", oddToken, sourceToml("prod", db.url())));
        QS_CONTAINS(serve.get("/wall.png", {}), "401");
        Browser browser({1280, 720});
        const auto isShown = [&] {
            return browser.evaluate("wall.naturalWidth >= 1920 && getComputedStyle(wall).filter === 'none'").toBool();
        };
        browser.open(serve.url() + "/wall");
        QTRY_VERIFY_WITH_TIMEOUT(browser.text().contains("This wall needs its token"), 60'000);
        // Only the part after the # changes, so the page is not loaded again.
        for (const QString& typed : QStringList{oddToken, QUrl::toPercentEncoding(oddToken)}) {
            browser.open(serve.url() + "/wall#token=not%the&token");
            QTRY_VERIFY_WITH_TIMEOUT(browser.text().contains("is wrong") && !isShown(), 60'000);
            browser.open(serve.url() + "/wall#token=" + typed);
            QTRY_VERIFY2_WITH_TIMEOUT(isShown(), qUtf8Printable(typed), 60'000);
        }
        QVERIFY(!browser.evaluate("document.documentElement.scrollHeight > innerHeight + 8").toBool(true));
        QCOMPARE(browser.evaluate("document.querySelectorAll('a, button, input').length").toInt(-1), 0);

        serve.stop();
        const Instant stopped = clockNow();
        QTRY_VERIFY_WITH_TIMEOUT(!isShown(), 60'000);
        QS_CONTAINS(browser.text(), "No data for");
        serve.start();
        QTRY_VERIFY_WITH_TIMEOUT(isShown(), 60'000);
        // Its charts reach back from the present to then.
        const auto chartsBegin = [&] {
            const QByteArray live = serve.get(firstSourcePath(serve) + "/live?view=public");
            return decodeMessage<LiveState>(live.mid(live.indexOf("\r\n\r\n"))).startedAt;
        };
        QTRY_VERIFY_WITH_TIMEOUT(chartsBegin() != Instant() && chartsBegin() < stopped, 60'000);
        QCOMPARE(browser.requested().filter(serve.url()), browser.requested());
        QCOMPARE(browser.faults(), QStringList());
    }
};

QS_SUITE(SharedServeTest)
#include "tst_SharedServe.moc"
