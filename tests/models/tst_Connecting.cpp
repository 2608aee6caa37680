#include "models/stores/postgres/pgconnect.h"
#include "models/stores/postgres/pgconnection.h"
#include "tests/support/suite.h"

#include <QScopeGuard>
#include <QTcpServer>
#include <QTemporaryDir>

#include <future>
#include <stop_token>

class ConnectingTest : public QObject
{
    Q_OBJECT

    /// The system accepts its connections, and nobody answers them.
    QTcpServer m_silent;
    QTemporaryDir m_files;
    std::unique_ptr<PgServer> m_server;

    static int portReachedBy(const QString& text)
    {
        return PgConnection(ConnectionSpec::parse(text), "test").effectiveOptions()["port"].toInt();
    }

    /// Empty if it connects.
    static QString errorOf(const QString& text, const NameService& names = loopbackNames,
                           const std::stop_token& stop = {})
    {
        try {
            connectToPostgres(ConnectionSpec::parse(text), "test", stop, names);
            return {};
        } catch (const ConnectionError& error) {
            return error.message();
        }
    }

    static std::vector<std::string> loopbackNames(const std::string& host)
    {
        if (host == "nowhere.test")
            throw Error("there is no such name");
        return {"127.0.0.1"};
    }

private slots:
    void initTestCase()
    {
        QVERIFY(m_silent.listen(QHostAddress::LocalHost));
        m_server = startServer();
    }

    void cleanupTestCase() { m_server.reset(); }

    void passesASilentHostInAListFromAnywhere()
    {
        const int port = m_server->port();
        const QString ports = say("%1,%2", m_silent.serverPort(), port);
        QCOMPARE(portReachedBy(say("postgresql://postgres@127.0.0.1:%1,localhost:%2/postgres?connect_timeout=2",
                                   m_silent.serverPort(), port)),
                 port);

        const auto restore = qScopeGuard([] {
            for (const char* variable : {"PGSERVICEFILE", "PGHOST", "PGPORT", "PGCONNECT_TIMEOUT"})
                qunsetenv(variable);
        });
        writeFile(m_files.filePath("services"),
                  say("[pair]\nhostaddr=127.0.0.1,127.0.0.1\nport=%1\nconnect_timeout=2\n", ports).toUtf8());
        qputenv("PGSERVICEFILE", m_files.filePath("services").toUtf8());
        QCOMPARE(portReachedBy("service=pair user=postgres"), port);

        qputenv("PGHOST", "127.0.0.1,127.0.0.1");
        qputenv("PGPORT", ports.toUtf8());
        qputenv("PGCONNECT_TIMEOUT", "2");
        QCOMPARE(portReachedBy("user=postgres"), port);
        qputenv("PGCONNECT_TIMEOUT", "soon");
        QS_CONTAINS(errorOf("user=postgres"), "connect_timeout must be a whole number");
    }

    void theErrorNamesEveryHost()
    {
        const QString error = errorOf(say("host=quiet.test,nowhere.test,live.test port=%1,%1,%2 user=nobody "
                                          "connect_timeout=2",
                                          m_silent.serverPort(), m_server->port()));
        QS_CONTAINS(error, say("no answer from quiet.test port %1", m_silent.serverPort()));
        QS_CONTAINS(error, "nowhere.test: there is no such name");
        QS_CONTAINS(error.section("live.test", 1), "\"nobody\" does not exist");
        QS_CONTAINS(errorOf("host=a.test,b.test port=1,2,3"), "3 port numbers to 2 hosts");
    }

    void picksTheKindOfSessionThatIsAskedFor()
    {
        const auto standby = startStandby(*m_server);
        const auto reached = [](int first, int second, const char* wanted) {
            return portReachedBy(say("host=127.0.0.1,127.0.0.1 port=%1,%2 user=postgres target_session_attrs=%3", first,
                                     second, wanted));
        };
        const int primary = m_server->port();
        QCOMPARE(reached(standby->port(), primary, "read-write"), primary);
        QCOMPARE(reached(primary, standby->port(), "prefer-standby"), standby->port());
        standby->stop();
        QCOMPARE(reached(standby->port(), primary, "prefer-standby"), primary);
    }

    void findsEachHostsPasswordByItsName()
    {
        Database db(*m_server);
        requirePassword(db, *m_server, "it's \\ here");
        const QString passwords = m_files.filePath("passwords");
        writeFile(passwords, "first.test:*:*:watcher:wrong\nsecond.test:*:*:watcher:it's \\\\ here\n");
        QVERIFY(QFile::setPermissions(passwords, QFile::ReadOwner | QFile::WriteOwner));
        const QString rest = say(" port=%1 user=watcher dbname=postgres passfile=%2", m_server->port(), passwords);
        QS_CONTAINS(errorOf("host=first.test" + rest), "authentication failed");
        QCOMPARE(errorOf("host=nowhere.test,second.test" + rest), "");
        QCOMPARE(errorOf(R"(host=first.test password='it\'s \\ here')" + rest), "");
    }

    void aLookUpThatHangsIsLeftBehind()
    {
        std::promise<void> release;
        const std::shared_future<void> released = release.get_future();
        const auto hanging = [released](const std::string& host) {
            if (host == "slow.test")
                released.wait();
            return loopbackNames(host);
        };
        const QString rest = say(" port=%1 user=postgres connect_timeout=", m_server->port());
        QCOMPARE(errorOf("host=slow.test,live.test" + rest + "2", hanging), "");

        const std::stop_source quitting;
        const auto quitMeanwhile = [hanging, quitting = quitting](const std::string& host) mutable {
            quitting.request_stop();
            return hanging(host);
        };
        QCOMPARE(errorOf("host=slow.test" + rest + "86400", quitMeanwhile, quitting.get_token()), "stopped");
        release.set_value();
    }
};

QS_SUITE(ConnectingTest)
#include "tst_Connecting.moc"
