#include "tests/support/sidecars.h"

#include "models/figures/clock.h"
#include "models/figures/format.h"
#include "tests/support/programs.h"

#include <QFileInfo>
#include <QHostAddress>
#include <QHttpServerRequest>
#include <QHttpServerResponse>
#include <QJsonDocument>
#include <QStandardPaths>
#include <QTcpServer>
#include <QTcpSocket>
#include <QTest>

namespace qs::test {

Sidecar::Sidecar()
{
    PgServer::giveToServer(m_directory.path());
    PgServer::runAsServer(m_process);
    m_process.setProcessChannelMode(QProcess::MergedChannels);
    m_process.setStandardOutputFile(m_directory.filePath("log"));
    m_process.setWorkingDirectory(m_directory.path());
    QTcpServer probe;
    probe.listen(QHostAddress::LocalHost);
    m_port = probe.serverPort();
}

QString Sidecar::give(const QString& name, const QString& text) const
{
    writeFile(m_directory.filePath(name), text.toUtf8());
    PgServer::giveToServer(m_directory.filePath(name));
    return m_directory.filePath(name);
}

void Sidecar::start()
{
    m_process.start();
    const auto listens = [&] {
        QTcpSocket socket;
        socket.connectToHost(QHostAddress::LocalHost, static_cast<quint16>(m_port));
        return socket.waitForConnected();
    };
    if (!m_process.waitForStarted() || !QTest::qWaitFor(listens, 30'000))
        throw Error(say("%1 did not start: %2", m_process.program(), readFile(m_directory.filePath("log"))));
}

void Sidecar::stop()
{
    m_process.kill();
    m_process.waitForFinished();
}

Bouncer::Bouncer(const PgServer& server, const QString& mode, int poolSize)
{
    m_process.setProgram("pgbouncer");
    m_process.setArguments(
        {give("ini", say("[databases]\n* = host=127.0.0.1 port=%1\n[pgbouncer]\nlisten_addr = 127.0.0.1\n"
                         "listen_port = %2\nunix_socket_dir =\nauth_type = trust\nauth_file = %3\n"
                         "pool_mode = %4\ndefault_pool_size = %5\n",
                         server.port(), m_port, give("users", "\"postgres\" \"\"\n"), mode, poolSize))});
    start();
}

QString Bouncer::reroute(const QString& url) const
{
    QUrl pooled(url);
    pooled.setPort(m_port);
    return pooled.toString();
}

Bastion::Bastion()
{
    const QString key = m_directory.filePath("key");
    runProgram("ssh-keygen", {"-q", "-t", "ed25519", "-N", "", "-f", key});
    give("known", say("[127.0.0.1]:%1 %2", m_port, readFile(key + ".pub")));
    m_process.setProgram(QStandardPaths::findExecutable("sshd"));
    m_process.setArguments(
        {"-D", "-e", "-f",
         give("config", say("ListenAddress 127.0.0.1:%1\nHostKey %2\nAuthorizedKeysFile %3\nStrictModes no\n"
                            "PidFile none\nPasswordAuthentication no\n",
                            m_port, give("host", readFile(key)), give("authorized", readFile(key + ".pub"))))});
    start();
}

QString Bastion::toml() const
{
    return say(
        "ssh = '%1@127.0.0.1:%2'\nssh_options = ['-F', 'none', '-i', '%3/key', '-o', 'UserKnownHostsFile=%3/known', "
        "'-o', 'IdentityAgent=none']\n",
        QFileInfo(m_directory.path()).owner(), m_port, m_directory.path());
}

WebReceiver::WebReceiver()
{
    m_http.route("/<arg>", [this](const QString& path, const QHttpServerRequest& request) {
        m_requests.push_back(
            {path, request.value("Content-Type"), QJsonDocument::fromJson(request.body()).object(), steadyNow()});
        const int status = refusals[path].isEmpty() ? 202 : refusals[path].takeFirst();
        // Slack names the reason for a refusal in the body.
        QHttpServerResponse response(QByteArray(status == 400 ? "invalid_blocks" : ""),
                                     static_cast<QHttpServerResponse::StatusCode>(status));
        if (status == 429)
            response.setHeader("Retry-After", "3");
        return response;
    });
    m_port = m_http.listen(QHostAddress::LocalHost);
}

QString WebReceiver::url(const QString& path) const
{
    return say("http://127.0.0.1:%1/%2", m_port, path);
}

std::vector<WebReceiver::Request> WebReceiver::requests(const QString& path) const
{
    std::vector<Request> found;
    std::copy_if(m_requests.begin(), m_requests.end(), std::back_inserter(found),
                 [&](auto& each) { return each.path == path; });
    return found;
}

} // namespace qs::test
