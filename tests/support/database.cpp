#include "tests/support/database.h"

#include "models/figures/format.h"
#include "tests/support/programs.h"

#include <QDeadlineTimer>
#include <QTest>

namespace qs::test {

namespace {

std::map<int, std::unique_ptr<PgServer>> sharedServers;

const PgServer& sharedServer(int major)
{
    auto& server = sharedServers[major];
    if (!server)
        server = startServer({}, major);
    return *server;
}

QString createDatabase(const PgServer& server)
{
    static int created = 0;
    const QString name = say("test%1", ++created);
    PgConnection(ConnectionSpec::parse(server.url("postgres")), "test").execute({"CREATE DATABASE " + name});
    return server.url(name);
}

} // namespace

const QMap<int, QString>& installedServers()
{
    static const QMap<int, QString> found = [] {
        QMap<int, QString> servers;
        for (int major = 13, newest = qEnvironmentVariable("QUEUESCOPE_TEST_NEWEST", "30").toInt(); major <= newest;
             ++major) {
            for (const QString& bin : {say("/usr/lib/postgresql/%1/bin", major),
                                       say("%1/pg%2/bin", qEnvironmentVariable("QUEUESCOPE_TOOLS"), major)}) {
                if (QFileInfo::exists(bin + "/postgres"))
                    servers[major] = bin;
            }
        }
        if (servers.isEmpty())
            throw Error("no PostgreSQL is installed; run packaging/test");
        return servers;
    }();
    return found;
}

int newestMajor()
{
    return installedServers().lastKey();
}

std::unique_ptr<PgServer> startServer(const QStringList& settings, int major)
{
    return std::make_unique<PgServer>(PgServer::Setup{installedServers()[major], settings, true});
}

std::unique_ptr<PgServer> startStandby(const PgServer& primary, const QStringList& settings)
{
    return std::make_unique<PgServer>(
        PgServer::Setup{installedServers().last(), settings, true, primary.url("postgres")});
}

void stopServers()
{
    sharedServers.clear();
}

Database::Database(int major) : Database(sharedServer(major)) {}

Database::Database(const PgServer& server) : Database(createDatabase(server)) {}

void Database::waitUntil(const QString& condition)
{
    const QDeadlineTimer deadline(90s);
    while (!run(say("SELECT (%1) AS met", condition)).at(0).flag("met")) {
        if (deadline.hasExpired())
            throw Error("never came true: " + condition);
        QTest::qWait(50);
    }
}

void requirePassword(Database& db, const PgServer& server, const QString& password)
{
    const QString rules = server.dataDirectory() + "/pg_hba.conf";
    writeFile(rules, "host all watcher 127.0.0.1/32 md5\n" + readFile(rules).toUtf8());
    db.run(say("CREATE ROLE watcher SUPERUSER LOGIN PASSWORD %1; SELECT pg_reload_conf()", quoteLiteral(password)));
    db.waitUntil("pg_conf_load_time() > (SELECT backend_start FROM pg_stat_activity WHERE pid = pg_backend_pid())");
}

void Database::runAndFlush(const QString& sql)
{
    const int pid = hold("script", sql);
    dismiss("script");
    waitUntil(say("NOT EXISTS (SELECT FROM pg_stat_activity WHERE pid = %1)", pid));
}

} // namespace qs::test
