#include "tests/support/otherstores.h"

#include "models/figures/format.h"
#include "models/libraries/boringnode/sqltables.h"
#include "models/stores/mysql/mysqllink.h"
#include "models/stores/redis/redisconnection.h"
#include "models/stores/sqlite/sqlitelink.h"
#include "tests/support/programs.h"

#include <QRegularExpression>
#include <QTcpServer>
#include <QTest>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>

namespace qs::test {

namespace {

int freePort()
{
    QTcpServer probe;
    probe.listen(QHostAddress::LocalHost);
    return probe.serverPort();
}

void mustRun(const QString& program, const QStringList& arguments, const QStringList& variables = {})
{
    if (const Finished run = runProgram(program, arguments, variables); run.code != 0)
        throw Error(say("%1 failed: %2%3", program, run.out.right(500), run.err.right(1500)));
}

} // namespace

std::unique_ptr<SqlLink> linkTo(const Endpoint& endpoint)
{
    return endpoint.kind == Endpoint::MySql ? mySqlLink(endpoint, false) : sqliteLink(endpoint.database);
}

bool usesOracleMySql()
{
    return qEnvironmentVariable("QUEUESCOPE_TEST_MYSQL") == u"oracle";
}

AnyStore::AnyStore(const QString& kind, const QStringList& serverOptions) : m_kind(kind)
{
    const auto file = [&](const char* name) { return m_directory.filePath(name); };
    const int port = freePort();
    if (kind == u"postgres") {
        m_postgres = std::make_unique<Database>();
        m_url = m_postgres->url();
    } else if (kind == u"sqlite") {
        m_url = "sqlite:" + file("queue.db");
    } else if (kind == u"redis") {
        const int securePort = freePort();
        mustRun("openssl", {"req", "-new", "-x509", "-nodes", "-subj", "/CN=localhost", "-keyout", file("key"), "-out",
                            file("crt")});
        m_url = say("redis://:hunter2@127.0.0.1:%1/3?prefix=app[1]:", port);
        m_secureUrl = say("rediss://:hunter2@localhost:%1/3?prefix=app[1]:&ca=%2", securePort, file("crt"));
        startServer("redis-server",
                    {"--bind", "127.0.0.1", "--port", QString::number(port), "--save", "", "--requirepass", "hunter2",
                     "--tls-port", QString::number(securePort), "--tls-cert-file", file("crt"), "--tls-key-file",
                     file("key"), "--tls-auth-clients", "no"});
    } else {
        // A server that starts deletes every temporary table in its tmpdir, those of other servers too.
        QStringList common{"--no-defaults", "--datadir=" + file("data"), "--tmpdir=" + m_directory.path(),
                           "--innodb-flush-log-at-trx-commit=0"};
        if (geteuid() == 0)
            common << "--user=root";
        QString program = "/usr/sbin/mariadbd";
        if (usesOracleMySql()) {
            program = qEnvironmentVariable("QUEUESCOPE_TOOLS") + "/mysql/bin/mysqld";
            common << "--innodb-redo-log-capacity=32M"
                   << "--innodb-doublewrite=OFF"
                   << "--skip-log-bin"
                   << "--mysqlx=OFF";
            mustRun(program, common.filter(QRegularExpression("^(?!--mysqlx)")) << "--initialize-insecure");
            writeFile(file("init.sql"), "CREATE DATABASE test;");
            common << "--init-file=" + file("init.sql");
        } else {
            common << "--innodb-log-file-size=8M";
            mustRun("mariadb-install-db", common + QStringList{"--auth-root-authentication-method=normal"});
        }
        m_url = say("mysql://root@127.0.0.1:%1/test", port);
        startServer(program,
                    common + serverOptions +
                        QStringList{"--bind-address=127.0.0.1", say("--port=%1", port), "--socket=" + file("socket"),
                                    "--default-time-zone=+00:00", "--character-set-server=utf8mb4"});
    }
}

AnyStore::~AnyStore()
{
    m_server.kill();
    m_server.waitForFinished();
}

void AnyStore::startServer(const QString& program, const QStringList& arguments)
{
    m_server.setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGKILL); });
    m_server.setWorkingDirectory(m_directory.path());
    // Far from the sessions' zone, so that a time in the machine's shows it if it is misread.
    m_server.setEnvironment(QProcess::systemEnvironment() << "TZ=Asia/Tokyo");
    m_server.start(program, arguments);
    const auto answers = [&] {
        try {
            query(m_kind == u"redis" ? "PING" : "SELECT 1");
            return true;
        } catch (const Error&) {
            return false;
        }
    };
    if (!QTest::qWaitFor(answers, 60'000))
        throw Error(say("%1 did not start: %2", program,
                        QString::fromUtf8(m_server.readAllStandardError() + m_server.readAllStandardOutput())));
}

TextRows AnyStore::query(const QString& sql)
{
    if (m_postgres) {
        PgConnection connection(m_postgres->spec(), "test");
        return std::make_unique<PgLink>(connection, 2min)->query(sql);
    }
    const Endpoint endpoint = Endpoint::parse(m_url).value_or(Endpoint());
    if (m_kind != u"redis")
        return linkTo(endpoint)->query(sql);
    const RedisReply reply = RedisConnection(endpoint).command(sql.split('|'));
    return {reply.items.empty() ? QStringList{reply.text} : reply.texts()};
}

void AnyStore::runScript(const QString& script)
{
    if (m_kind == u"sqlite" && !QFile::exists(m_url.mid(7)))
        writeFile(m_url.mid(7), {});
    const auto link = connect();
    for (const QString& statement : script.split(";\n", Qt::SkipEmptyParts))
        link->query(statement);
}

QString AnyStore::dump(const QString& what)
{
    QStringList lines;
    if (m_kind == u"redis") {
        const TextRows keys = query("KEYS|*" + what + '*');
        for (const QString& key : keys.at(0)) {
            const QString type = query("TYPE|" + key)[0][0];
            QStringList values = query(say(type == u"hash"  ? "HGETALL|%1"
                                           : type == u"set" ? "SMEMBERS|%1"
                                                            : "ZRANGE|%1|0|-1|WITHSCORES",
                                           key))[0];
            values.sort();
            lines << key + ' ' + values.join(',');
        }
        lines.sort();
        return lines.join('\n');
    }
    const QString definition =
        m_kind == u"mysql" ? "SHOW CREATE TABLE %1"
        : m_kind == u"sqlite"
            ? "SELECT name, type, \"notnull\", dflt_value, pk FROM pragma_table_info('%1') UNION ALL SELECT sql, 0, 0, "
              "0, 0 FROM sqlite_master WHERE type = 'index' AND tbl_name = '%1'"
            : "(SELECT column_name::text, data_type::text, is_nullable::text, column_default::text FROM "
              "information_schema.columns WHERE table_name = '%1' ORDER BY ordinal_position)"
              " UNION ALL (SELECT indexdef, '', '', '' FROM pg_indexes WHERE tablename = '%1' ORDER BY 1)";
    for (const QString& sql : {definition, QString("SELECT * FROM %1 ORDER BY id")}) {
        for (const QStringList& row : query(sql.arg(what)))
            lines << row.join('|');
    }
    return lines.join('\n');
}

void AnyStore::client(const QString& scenario) const
{
    mustRun("node", {sourcePath("tests/clients/boringnode.mjs"), m_url, scenario}, {"TZ=Asia/Tokyo"});
}

} // namespace qs::test
