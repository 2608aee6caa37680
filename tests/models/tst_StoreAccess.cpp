#include "models/figures/clock.h"
#include "models/stores/mysql/mysqlconnection.h"
#include "models/stores/mysql/mysqllink.h"
#include "models/stores/redis/redisconnection.h"
#include "tests/support/otherstores.h"
#include "tests/support/suite.h"

#include <thread>

/// TLS and least privileges on MySQL and Redis, and how their connections end.
class StoreAccessTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_files;

    QString certificateFor(const QString& host) const
    {
        const QString path = m_files.filePath(host);
        runProgram("openssl", {"req", "-new", "-x509", "-nodes", "-subj", "/CN=" + host, "-addext",
                               "subjectAltName=DNS:" + host, "-keyout", path + ".key", "-out", path + ".crt"});
        return path;
    }

    static Endpoint endpointOf(const QString& url) { return Endpoint::parse(url).value_or(Endpoint()); }

    /// The cipher, which is empty without TLS; or "refused".
    static QString cipherWith(const AnyStore& store, const QString& host, const QString& ca, bool isTunnelled = false)
    {
        Endpoint endpoint = endpointOf(QString(store.url()).replace("127.0.0.1", host) + "?ca=" + ca);
        endpoint.tunnelPort = isTunnelled ? static_cast<quint16>(store.port()) : 0;
        try {
            return MySqlConnection(endpoint).run("SHOW STATUS LIKE 'Ssl_cipher'").back().get().at(0).values().at(1);
        } catch (const ConnectionError&) {
            return "refused";
        }
    }

private slots:
    void mySqlWithACaNeedsTlsAndThatHostsCertificate()
    {
        const QString own = certificateFor("localhost");
        const QString other = certificateFor("db.invalid");
        const AnyStore secure("mysql", {"--ssl-cert=" + own + ".crt", "--ssl-key=" + own + ".key"});
        QS_CONTAINS(cipherWith(secure, "localhost", own + ".crt"), "TLS_");
        for (const QString& ca : {other + ".crt", own + ".missing", QString()})
            QCOMPARE(cipherWith(secure, "localhost", ca), "refused");

        const AnyStore misnamed("mysql", {"--ssl-cert=" + other + ".crt", "--ssl-key=" + other + ".key"});
        QCOMPARE(cipherWith(misnamed, "localhost", other + ".crt"), "refused");
        // Through a tunnel the name in the URL counts, and is never looked up.
        QS_CONTAINS(cipherWith(misnamed, "db.invalid", other + ".crt", true), "TLS_");
        QCOMPARE(cipherWith(misnamed, "localhost", other + ".crt", true), "refused");

        const AnyStore plain("mysql", {usesOracleMySql() ? "--tls-version=" : "--skip-ssl"});
        QCOMPARE(cipherWith(plain, "localhost", own + ".crt"), "refused");
        QCOMPARE(cipherWith(plain, "localhost", own + ".crt", true), "refused");
    }

    void redisWithACaNeedsTlsAndThatHostsCertificate()
    {
        const AnyStore store("redis");
        const QString& secure = store.secureUrl();
        const auto ping = [](const QString& url) { return RedisConnection(endpointOf(url)).command({"PING"}).text; };
        QCOMPARE(ping(QString(secure).replace("rediss:", "redis:")), "PONG");
        QVERIFY_THROWS_EXCEPTION(ConnectionError, ping(QString(secure).replace("localhost", "127.0.0.1")));
        QVERIFY_THROWS_EXCEPTION(ConnectionError, ping(store.url() + "&ca=" + secure.section("ca=", 1)));
        QVERIFY_THROWS_EXCEPTION(ConnectionError, ping(secure.section("ca=", 0, 0) + "ca="));
    }

    void aRedisUserWhoMayOnlyReadIsEnough()
    {
        AnyStore store("redis");
        store.client("fill");
        store.query("ACL|SETUSER|reader|on|>secret|~*|+@read|+@connection|+info");
        const Watch reader(QString(store.url()).replace(":hunter2@", "reader:secret@"));
        const Watch owner(store.url());
        QCOMPARE(reader.sample().connectionError, "");
        QCOMPARE(reader.blindSpots(), "");
        const QString queue = owner.queueNames().at(0);
        QCOMPARE(formatReading(reader.queue(queue).ready), formatReading(owner.queue(queue).ready));
    }

    void anActionsLongStatementOnMySqlIsWaitedForOrStopped()
    {
        const AnyStore store("mysql");
        const auto link = mySqlLink(endpointOf(store.url()), true);
        QCOMPARE(link->value("SELECT @@wait_timeout"), "10");
        QCOMPARE(link->value("SELECT sleep(7)"), "0");
        std::stop_source cancel;
        link->stopStatementOn(cancel.get_token());
        cancel.request_stop();
        QVERIFY_THROWS_EXCEPTION(SqlError,
                                 link->query("SELECT 1 FROM (SELECT 1 UNION SELECT 2) t WHERE sleep(600) = 0"));
        QCOMPARE(link->value("SELECT 1"), "1");
    }
};

QS_SUITE(StoreAccessTest)
#include "tst_StoreAccess.moc"
