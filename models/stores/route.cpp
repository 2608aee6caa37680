#include "models/stores/route.h"

#include "models/figures/format.h"
#include "models/stores/keychain.h"
#include "models/stores/result.h"

#include <QDeadlineTimer>
#include <QHostAddress>
#include <QProcess>
#include <QTcpServer>
#include <QTextStream>

#include <functional>
#include <stop_token>

#ifdef Q_OS_LINUX
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#endif

namespace qs {

namespace {

std::unique_ptr<QProcess> startHelper(const QString& program, const QStringList& arguments)
{
    auto process = std::make_unique<QProcess>();
    process->setStandardInputFile(QProcess::nullDevice());
#ifdef Q_OS_LINUX
    // It gets no terminal to prompt on, and does not outlive us.
    process->setChildProcessModifier([] {
        setsid();
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    });
#endif
    process->start(program, arguments);
    if (!process->waitForStarted())
        throw ConnectionError(say("cannot run %1: %2", program, process->errorString()));
    return process;
}

void endHelper(QProcess& process)
{
    process.kill();
    process.waitForFinished();
}

/// Waits until the helper has ended or the condition holds. One that takes too long is killed.
void awaitHelper(QProcess& process, const QString& what, const std::stop_token& stop,
                 const std::function<bool()>& ready)
{
    const QDeadlineTimer deadline(20s);
    while (process.state() != QProcess::NotRunning && !ready()) {
        if (stop.stop_requested() || deadline.hasExpired()) {
            endHelper(process);
            throw ConnectionError(what + " gave no answer in 20 s");
        }
        process.waitForFinished(20);
    }
}

QString hostAndPort(const QString& host, int port)
{
    return say(host.contains(':') ? "[%1]:%2" : "%1:%2", host, port);
}

} // namespace

Route::Route(Place place, Access access, std::stop_token stop)
    : m_place(std::move(place)), m_access(std::move(access)), m_stop(std::move(stop))
{
}

Route::Route(Route&&) noexcept = default;

Route::~Route()
{
    if (m_tunnel)
        endHelper(*m_tunnel);
}

QString Route::address() const
{
    const QString location = std::visit([](const auto& place) { return place.location(); }, m_place);
    return m_access.ssh.isEmpty() ? location : say("%1 behind %2", location, m_access.ssh.section('@', -1));
}

Place Route::open()
{
    Place place = m_place;
    if (!m_access.passwordCommand.isEmpty()) {
        place = withPassword(place, runPasswordCommand());
    } else if (!m_access.keychainEntry.isEmpty()) {
        if (m_keychainPassword.isEmpty())
            m_keychainPassword = readKeychain(m_access.keychainEntry, m_stop);
        place = withPassword(place, m_keychainPassword);
    }
    if (m_access.ssh.isEmpty())
        return place;

    if (auto* endpoint = std::get_if<Endpoint>(&place)) {
        if (endpoint->kind == Endpoint::Sqlite)
            throw ConnectionError("an SQLite file cannot be read through ssh");
        endpoint->tunnelPort = tunnelTo(hostAndPort(endpoint->url.host(), endpoint->port()));
        return place;
    }
    // The host keeps its name, which TLS checks.
    const ConnectionSpec spec = std::get<ConnectionSpec>(place).resolved();
    const QString host = spec.options().value("hostaddr", spec.options()["host"]);
    const int port = spec.options()["port"].toInt();
    const quint16 local = tunnelTo(host.startsWith('/') ? say("%1/.s.PGSQL.%2", host, port) : hostAndPort(host, port));
    return spec.with("hostaddr", "127.0.0.1").with("port", QString::number(local));
}

QString Route::runPasswordCommand() const
{
#ifdef Q_OS_WIN
    const auto process = startHelper("cmd", {"/c", m_access.passwordCommand});
#else
    const auto process = startHelper("/bin/sh", {"-c", m_access.passwordCommand});
#endif
    awaitHelper(*process, "password_command", m_stop, [] { return false; });
    // What it printed may be the secret, so none of it is repeated.
    if (process->exitStatus() != QProcess::NormalExit || process->exitCode() != 0)
        throw ConnectionError(
            say("password_command exited with %1; run it in a terminal to see why", process->exitCode()));
    QString password = QTextStream(process->readAllStandardOutput()).readLine();
    if (password.isEmpty())
        throw ConnectionError("password_command printed no password");
    return password;
}

quint16 Route::tunnelTo(const QString& target)
{
    if (m_tunnel) {
        // A new connection means that the last was lost, perhaps with a tunnel that has not noticed yet.
        endHelper(*m_tunnel);
    }
    QTcpServer freePort;
    freePort.listen(QHostAddress::LocalHost);
    const quint16 port = freePort.serverPort();
    freePort.close();

    // ssh runs the local command once the forward stands. The first value of an option wins, so the user's come first.
    QStringList arguments = m_access.sshOptions;
    for (const char* option : {"BatchMode=yes", "ExitOnForwardFailure=yes", "ControlPath=none", "ConnectTimeout=10",
                               "ServerAliveInterval=15", "PermitLocalCommand=yes", "LocalCommand=echo ready"})
        arguments << "-o" << option;
    arguments << "-N"
              << "-L" << say("127.0.0.1:%1:%2", port, target) << "--"
              << (m_access.ssh.contains(':') && !m_access.ssh.startsWith("ssh://") ? "ssh://" : "") + m_access.ssh;
    m_tunnel = startHelper("ssh", arguments);
    awaitHelper(*m_tunnel, "ssh", m_stop, [&] { return m_tunnel->canReadLine(); });
    if (m_tunnel->state() == QProcess::NotRunning)
        throw ConnectionError("the SSH tunnel failed: " +
                              oneLine(QString::fromUtf8(m_tunnel->readAllStandardError())).right(300));
    return port;
}

} // namespace qs
