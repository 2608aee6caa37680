#include "app/demo/pgserver.h"

#include "models/figures/format.h"
#include "models/files/files.h"
#include "models/stores/postgres/pgconnection.h"

#include <QDeadlineTimer>
#include <QStandardPaths>
#include <QTcpServer>
#include <QUrl>

#ifdef Q_OS_UNIX
#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include <csignal>
#endif
#ifdef Q_OS_LINUX
#include <sys/prctl.h>
#endif

namespace qs {

namespace {

#ifdef Q_OS_UNIX
struct Account {
    uid_t user;
    gid_t group;
};

/// PostgreSQL refuses to run as root.
std::optional<Account> unprivilegedAccount()
{
    if (geteuid() != 0)
        return std::nullopt;
    for (const char* name : {"postgres", "nobody"}) {
        if (const passwd* entry = getpwnam(name))
            return Account{entry->pw_uid, entry->pw_gid};
    }
    throw Error("PostgreSQL does not run as root, and there is no postgres or nobody account to run it as");
}

#endif

QString directoryTemplate()
{
#ifdef Q_OS_UNIX
    // Root's own temporary directory may be closed to the server's account, and a socket's path must be short.
    const bool usable = geteuid() != 0 && QDir::tempPath().size() < 60;
    return (usable ? QDir::tempPath() : "/tmp") + "/queuescope-XXXXXX";
#else
    return QDir::tempPath() + "/queuescope-XXXXXX";
#endif
}

} // namespace

PgServer::PgServer(Setup setup) : m_setup(std::move(setup)), m_directory(directoryTemplate())
{
    if (!m_directory.isValid())
        throw Error("cannot create a temporary directory: " + m_directory.errorString());
    if (m_setup.binDirectory.isEmpty())
        m_setup.binDirectory = findBinDirectory();
    giveToServer(m_directory.path());
    if (QTcpServer probe; m_setup.listensOnLoopback && probe.listen(QHostAddress::LocalHost))
        m_port = probe.serverPort();

    QProcess initdb;
    if (!m_setup.primary.isEmpty())
        launch(initdb, "pg_basebackup",
               {"-D", dataDirectory(), "-d", m_setup.primary, "-R", "-c", "fast", "--no-sync"});
    else
        launch(initdb, "initdb",
               {"-D", dataDirectory(), "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"});
    if (!initdb.waitForFinished(60'000) || initdb.exitCode() != 0)
        throw Error("initdb failed: " + (initdb.error() == QProcess::FailedToStart ? initdb.errorString() : log()));
    start();
}

PgServer::~PgServer()
{
    stop();
}

void PgServer::start()
{
    QStringList arguments{"-D", dataDirectory(), "-p", QString::number(m_port), "-k", m_directory.path()};
    const QStringList always{m_setup.listensOnLoopback ? "listen_addresses=127.0.0.1" : "listen_addresses=",
                             "fsync=off", "max_prepared_transactions=5", "dynamic_shared_memory_type=mmap"};
    for (const QString& setting : always + m_setup.settings)
        arguments << "-c" << setting;
    launch(m_process, "postgres", arguments);

    const QDeadlineTimer deadline(60s);
    while (true) {
        try {
            const PgConnection probe(ConnectionSpec::parse(url("postgres")), "startup probe");
            return;
        } catch (const ConnectionError& error) {
            if (m_process.waitForFinished(20) || m_process.state() == QProcess::NotRunning || deadline.hasExpired())
                throw Error(say("PostgreSQL did not start: %1 %2", error.message(), log()));
        }
    }
}

void PgServer::stop()
{
    if (m_process.state() == QProcess::NotRunning)
        return;
#ifdef Q_OS_UNIX
    kill(static_cast<pid_t>(m_process.processId()), SIGINT);
#else
    QProcess::execute(m_setup.binDirectory + "/pg_ctl", {"stop", "-m", "fast", "-D", dataDirectory()});
#endif
    m_process.waitForFinished();
}

QString PgServer::url(const QString& database) const
{
    if (m_setup.listensOnLoopback)
        return say("postgresql://postgres@127.0.0.1:%1/%2", m_port, database);
    return say("postgresql://postgres@:%1/%2?host=%3", m_port, database,
               QString::fromUtf8(QUrl::toPercentEncoding(m_directory.path(), "/")));
}

void PgServer::giveToServer([[maybe_unused]] const QString& path)
{
#ifdef Q_OS_UNIX
    const auto account = unprivilegedAccount();
    if (account && chown(QFile::encodeName(path).constData(), account->user, account->group) != 0)
        throw Error(say("cannot hand %1 to the server's account: %2", path, qt_error_string()));
#endif
}

QString PgServer::findBinDirectory()
{
    if (qEnvironmentVariableIsSet("QUEUESCOPE_PG_BIN"))
        return qEnvironmentVariable("QUEUESCOPE_PG_BIN");
    for (int major = 30; major >= 13; --major) {
        for (const char* pattern : {"/usr/lib/postgresql/%1/bin", "/usr/pgsql-%1/bin"}) {
            if (QFileInfo::exists(say(pattern, major) + "/postgres"))
                return say(pattern, major);
        }
    }
    const QString onPath = QStandardPaths::findExecutable("initdb");
    if (onPath.isEmpty())
        throw Error("the demo needs a PostgreSQL server: install the postgresql package, or set QUEUESCOPE_PG_BIN");
    return QFileInfo(onPath).path();
}

void PgServer::launch(QProcess& process, const QString& program, const QStringList& arguments) const
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const QString& name : environment.keys()) {
        if (name.startsWith("PG"))
            environment.remove(name);
    }
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(m_directory.path());
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.setStandardOutputFile(m_directory.filePath("log"));
    runAsServer(process);
    process.start(m_setup.binDirectory + '/' + program, arguments);
    process.waitForStarted();
}

void PgServer::runAsServer([[maybe_unused]] QProcess& process)
{
#ifdef Q_OS_UNIX
    process.setChildProcessModifier([account = unprivilegedAccount()] {
        // Its own session keeps a terminal's Ctrl+C from stopping it behind our back.
        setsid();
        if (account && (setgroups(0, nullptr) != 0 || setgid(account->group) != 0 || setuid(account->user) != 0))
            _exit(126);
#ifdef Q_OS_LINUX
        prctl(PR_SET_PDEATHSIG, SIGQUIT);
#endif
    });
#endif
}

QString PgServer::log() const
{
    return fileText(m_directory.filePath("log")).right(600);
}

} // namespace qs
