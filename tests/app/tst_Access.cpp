#include "models/files/files.h"
#include "models/monitor/fleet.h"
#include "models/monitor/redaction.h"
#include "tests/scorecard/replay.h"
#include "tests/scorecard/scorecase.h"
#include "tests/support/otherstores.h"
#include "tests/support/sharedserve.h"
#include "tests/support/suite.h"

#include <QTcpServer>
#include <QTcpSocket>

/// Who gets what from `serve`, and where its clients send their token.
class AccessTest : public QObject
{
    Q_OBJECT

    static constexpr auto wallToken = "0123456789abcdef-wall";
    static constexpr auto metricsToken = "0123456789abcdef-metrics";

    static QByteArray ask(const QUrl& serve, const QString& path, const QString& token = {})
    {
        QTcpSocket socket;
        socket.connectToHost(serve.host(), static_cast<quint16>(serve.port()));
        socket.write(say("GET %1 HTTP/1.1\r\nHost: localhost\r\n%2\r\n", path,
                         token.isEmpty() ? QString() : say("Authorization: Bearer %1\r\n", token))
                         .toUtf8());
        return socket.waitForReadyRead(60'000) ? socket.readAll() : QByteArray();
    }

    static QByteArray bodyOf(const QByteArray& answer) { return answer.mid(answer.indexOf("\r\n\r\n") + 4); }

    /// What a request came to: its error, or "done".
    template <typename T>
    static ResultHandler<T> into(QString& outcome)
    {
        return [&outcome](const T& result, const QString& error) {
            if constexpr (std::is_same_v<T, JobMatches>) {
                if (error.isEmpty() && !result.hasEnded)
                    return;
            }
            outcome = error.isEmpty() ? "done" : error;
        };
    }

private slots:
    void onceATokenIsSetEveryPathNeedsOne_data()
    {
        QTest::addColumn<QString>("toml");
        // For each of the paths below, who gets it: anyone (*), or the token of the team, the wall or the metrics.
        QTest::addColumn<QStringList>("admitted");
        const QString team = say("token = '%1'\n", SharedServe::token);
        const QString wall = say("wall_token = '%1'\n", wallToken);
        const QString metrics = say("metrics_token = '%1'\n", metricsToken);
        QTest::newRow("none") << "" << QStringList{"*", "*", "*", "*", "*", "*", "*"};
        QTest::newRow("the team's") << team << QStringList{"t", "t", "t", "t", "t", "t", "t"};
        QTest::newRow("the wall's") << wall << QStringList{"", "w", "w", "w", "", "", ""};
        QTest::newRow("the metrics'") << metrics << QStringList{"m", "", "", "", "", "", ""};
        QTest::newRow("all") << team + wall + metrics << QStringList{"tm", "tw", "tw", "tw", "t", "t", "t"};
        QTest::newRow("open metrics") << team + "open = ['metrics']" << QStringList{"*", "t", "t", "t", "t", "t", "t"};
        QTest::newRow("open wall") << team + "open = ['wall']" << QStringList{"t", "*", "*", "t", "t", "t", "t"};
    }

    void onceATokenIsSetEveryPathNeedsOne()
    {
        QFETCH(QString, toml);
        QFETCH(QStringList, admitted);
        const QStringList paths{"/metrics",       "/wall", "/wall.png", "/api/1/sources?view=public",
                                "/api/1/sources", "/",     "/elsewhere"};
        const QMap<QChar, QString> tokens{
            {'t', SharedServe::token}, {'w', wallToken}, {'m', metricsToken}, {'x', "not-the-token"}, {'-', ""}};
        Database db;
        db.runFile("fedify_layout");
        const QTemporaryDir files;
        writeFile(files.filePath("c"), ("[serve]\nwall = true\n" + toml).toUtf8());
        const Background serve(programPath(), {"serve", db.url(), "--config", files.filePath("c"), "--listen", "0"});
        const bool hasApi = toml.startsWith("token");
        for (qsizetype i = 0; i < paths.size(); ++i) {
            for (auto token = tokens.begin(); token != tokens.end(); ++token) {
                const bool exists = paths[i].startsWith("/api") ? hasApi : paths[i] != u"/elsewhere";
                const bool isWallAtApi = i == 4 && token.key() == 'w' && toml.contains("wall_token");
                const int expected = admitted[i] == u"*" || admitted[i].contains(token.key()) ? (exists ? 200 : 404)
                                     : isWallAtApi                                            ? 403
                                                                                              : 401;
                const int status = ask(QUrl(serve.firstLine()), paths[i], token.value()).mid(9, 3).toInt();
                QVERIFY2(status == expected, qUtf8Printable(say("%1 with '%2': %3", paths[i], token.value(), status)));
            }
        }
    }

    void aTokenThatWouldNotProtectIsRefused()
    {
        const QTemporaryDir files;
        const auto errorWith = [&](const QString& toml) {
            writeFile(files.filePath("c"), ("[serve]\n" + toml).toUtf8());
            const Finished run = runQueuescope(
                {"serve", "sqlite:" + files.filePath("db"), "--config", files.filePath("c"), "--listen", "0"});
            return run.code == 3 ? run.err : QString();
        };
        QS_CONTAINS(errorWith("token = ''"), "it is empty");
        QS_CONTAINS(errorWith("wall_token_env = ''"), "it is empty");
        QS_CONTAINS(errorWith("metrics_token_env = 'NO_SUCH_TOKEN'"), "NO_SUCH_TOKEN is not set");
        QS_CONTAINS(errorWith("metrics_token = 'short'"), "too short");
        QS_CONTAINS(errorWith(say("wall_token = '%1'\nmetrics_token = '%1'", wallToken)), "must differ");
        QS_CONTAINS(errorWith("open = ['api']"), R"("metrics" and "wall")");
    }

    void theWallsTokenGetsNoTextOfTheServers()
    {
        Database db;
        db.runFile("pg_boss_layout");
        db.runFile("fedify_layout");
        db.run("CREATE ROLE marked_role LOGIN IN ROLE pg_monitor; GRANT USAGE ON SCHEMA pgboss TO marked_role; "
               "GRANT SELECT ON ALL TABLES IN SCHEMA pgboss, public TO marked_role; "
               "ALTER TABLE fedify_message_v2 ENABLE ROW LEVEL SECURITY; "
               "CREATE INDEX ON pgboss.job (name) WHERE singleton_key = 'marked_literal'; "
               "INSERT INTO pgboss.job (name, state, started_on, completed_on, output) SELECT 'emails', 'failed', "
               "now(), now(), '{\"message\": \"marked_error\"}' FROM generate_series(1, 50)");
        const SharedServe serve(say("wall_token = '%1'\n%2", wallToken, sourceToml("prod", db.urlFor("marked_role"))));
        const QString source =
            "/api/1/sources/" + decodeMessage<SourceList>(bodyOf(serve.get("/api/1/sources"))).sources.at(0).id;
        QCOMPARE(SharedServe::client({"mark", serve.url(), "marked_note"}).err, "");

        const auto everything = [&](const QString& view, const QString& token) {
            const auto now = static_cast<qint64>(epochSeconds(clockNow()));
            const QString range = say("from=%1&to=%2&", now - 600, now + 600);
            QString all = bodyOf(serve.get("/api/1/sources?" + view, token));
            for (const QString& path : QStringList{"/live?", "/past?", "/times?" + range, "/history?" + range}) {
                QByteArray answer;
                while ((answer = serve.get(source + path + view, token)).startsWith("HTTP/1.1 202"))
                    QTest::qWait(20);
                all += answer.startsWith("HTTP/1.1 200") ? bodyOf(answer) : throw Error(answer);
            }
            return all;
        };
        const QStringList secrets{"row-level security", "marked_role", "marked_literal",
                                  "marked_error",       "marked_note", "127.0.0.1"};
        for (const QString& secret : secrets)
            QTRY_VERIFY2_WITH_TIMEOUT(everything({}, SharedServe::token).contains(secret), qPrintable(secret), 30'000);
        QTRY_VERIFY_WITH_TIMEOUT(everything("view=public", wallToken).contains("50 jobs of emails failed"), 30'000);
        const QString shown = everything("view=public", wallToken);
        QS_CONTAINS(shown, "fedify_message_v2");
        for (const QString& secret : secrets)
            QVERIFY2(!shown.contains(secret), qUtf8Printable(shown.mid(shown.indexOf(secret) - 200, 400)));
    }

    void aCheckThatCannotBeMadeLeavesTheWallBlind()
    {
        Recording recording = loadRecording(selectedCases().front().id());
        for (Sample& sample : recording.samples) {
            sample.blindSpots.push_back({.what = "id sequences", .why = "denied", .prevents = "sequence-exhausted"});
            sample = publicPartOf(sample);
        }
        QVERIFY(replay(recording).verdict.isInDoubt);
    }

    /// A field that a rule needs fails this until it is added to the allow-list.
    void thePublicPartIsJudgedLikeTheWhole()
    {
        const auto standing = [](const Diagnosis& diagnosis) {
            QStringList said{healthName(diagnosis.verdict.health)};
            for (const Alert& alert : diagnosis.alerts) {
                const Subject& subject = alert.finding.subject;
                said << say("%1 %2 %3", alert.rule, subject.queue ? subject.name : subject.table,
                            severityName(alert.peak));
            }
            return said.join(", ");
        };
        QStringList amiss;
        for (const ScoreCase& each : selectedCases()) {
            Recording recording = loadRecording(each.id());
            const QString whole = standing(replay(recording));
            std::ranges::transform(recording.samples, recording.samples.begin(), publicPartOf);
            recording.sql.clear();
            if (const QString part = standing(replay(recording)); part != whole)
                amiss << say("%1: %2 became %3", each.id(), whole, part);
            const QByteArray sent = encodeMessage(LiveState{.sample = recording.samples.back()});
            for (const char* secret : {"127.0.0.1", "SELECT ", "UPDATE "}) {
                if (sent.contains(secret))
                    amiss << say("%1 shows %2", each.id(), QString(sent.mid(sent.indexOf(secret) - 60, 120)));
            }
        }
        QVERIFY2(amiss.isEmpty(), qUtf8Printable(amiss.join('\n')));
    }

    void aClientChecksTheCertificateAndItsHost()
    {
        Database db;
        db.runFile("fedify_layout");
        const QTemporaryDir files;
        for (const QString& name : QStringList{"own", "other"}) {
            runProgram("openssl", {"req", "-new", "-x509", "-nodes", "-newkey", "ec", "-pkeyopt",
                                   "ec_paramgen_curve:prime256v1", "-subj", "/CN=localhost", "-keyout",
                                   files.filePath(name + ".key"), "-out", files.filePath(name)});
        }
        const SharedServe secure(
            say("tls_certificate = '%1'\ntls_key = '%1.key'\n%2", files.filePath("own"), sourceToml("prod", db.url())));
        const SharedServe plain(sourceToml("prod", db.url()));
        const auto errorAt = [&](const char* address, const SharedServe& serve, const QString& ca) {
            return SharedServe::client({"mark", say("%1:%2?ca=%3", address, serve.port(), ca), "deploy"}).err;
        };
        QCOMPARE(errorAt("https://localhost", secure, files.filePath("own")), "");
        QS_CONTAINS(errorAt("https://127.0.0.1", secure, files.filePath("own")), "SSL handshake failed");
        QS_CONTAINS(errorAt("https://localhost", secure, files.filePath("other")), "SSL handshake failed");
        QS_CONTAINS(errorAt("https://localhost", secure, files.filePath("missing")), "no certificate could be read");
        QS_CONTAINS(errorAt("https://localhost", secure, {}), "no certificate could be read");
        QS_CONTAINS(errorAt("http://127.0.0.1", plain, files.filePath("own")), "asks for TLS");
        QVERIFY(
            !plain.get("/api/1/sources/" + digestOf(Source::resolve(db.url(), {}).key()) + "/past").contains("deploy"));
    }

    void theTokenFollowsNoRedirect()
    {
        QTcpServer moved;
        QTcpServer target;
        QVERIFY(moved.listen(QHostAddress::LocalHost) && target.listen(QHostAddress::LocalHost));
        connect(&moved, &QTcpServer::newConnection, this, [&] {
            QTcpSocket* socket = moved.nextPendingConnection();
            connect(socket, &QTcpSocket::readyRead, socket, [socket, port = target.serverPort()] {
                socket->write(
                    say("HTTP/1.1 307 Moved\r\nLocation: http://127.0.0.1:%1/\r\nContent-Length: 0\r\n\r\n", port)
                        .toUtf8());
            });
        });
        Source source = Source::resolve(say("http://127.0.0.1:%1", moved.serverPort()), {});
        source.access.passwordCommand = say("echo %1", SharedServe::token);
        QString outcome;
        const SourceRequest request = requestServeTest(source, into<SourceList>(outcome));
        QTRY_VERIFY_WITH_TIMEOUT(!outcome.isEmpty(), 30'000);
        QS_CONTAINS(outcome, "redirect");
        QVERIFY(!target.hasPendingConnections());
    }

    void jobsAreReadOnlyFromTheDatabaseThatServeWatches_data()
    {
        addNamedRows({"postgres", "mysql", "sqlite", "redis"});
    }

    void jobsAreReadOnlyFromTheDatabaseThatServeWatches()
    {
        QFETCH(QString, name);
        AnyStore watched(name);
        watched.client("fill");
        const AnyStore other(name);
        if (name == u"sqlite")
            other.client("fill");
        const QTemporaryDir files;
        const SharedServe serve(sourceToml("prod", watched.url()) +
                                sourceToml("lost", "sqlite:" + files.filePath("none")));
        for (const QString& own : {watched.url(), other.url()}) {
            Fleet fleet(configFrom(say("interval = '300ms'\n%1password_command = 'echo %2'\n%3%4",
                                       sourceToml("team", serve.url()), SharedServe::token, sourceToml("prod", own),
                                       sourceToml("lost", own))));
            const SourceView& prod = fleet.add(Source::resolve("team", fleet.config()));
            QTRY_VERIFY_WITH_TIMEOUT(!prod.queues().empty(), 30'000);
            QString search;
            QString detail;
            QString unidentified;
            const SourceRequest requests[]{prod.searchJobs({}, into<JobMatches>(search)),
                                           prod.readJob({prod.queues().front(), "0"}, true, into<JobDetail>(detail)),
                                           fleet.monitors().at(1)->searchJobs({}, into<JobMatches>(unidentified))};
            QTRY_VERIFY_WITH_TIMEOUT(!search.isEmpty() && !detail.isEmpty() && !unidentified.isEmpty(), 30'000);
            QS_CONTAINS(search, own == watched.url() ? "done" : "leads to another database");
            QS_CONTAINS(detail, own == watched.url() ? "Job 0 is no longer in" : "leads to another database");
            QS_CONTAINS(unidentified, "serve has not reached this database");
        }
    }
};

QS_SUITE(AccessTest)
#include "tst_Access.moc"
