#include "tests/support/sharedserve.h"

#include "models/figures/format.h"

#include <QHostAddress>
#include <QTcpSocket>

namespace qs::test {

SharedServe::SharedServe(const QString& toml, const QString& interval)
{
    writeFile(m_home.filePath("config.toml"),
              say("interval = '%1'\n[serve]\ntoken_env = 'SERVE_TOKEN'\n%2", interval, toml).toUtf8());
    start();
}

void SharedServe::start()
{
    m_process = std::make_unique<Background>("env", QStringList{"XDG_DATA_HOME=" + m_home.path(),
                                                                say("SERVE_TOKEN=%1", token), programPath(), "serve",
                                                                "--config", m_home.filePath("config.toml"), "--listen",
                                                                QString::number(std::max(port(), 0))});
    m_url = m_process->firstLine().section("/metrics", 0, 0);
}

Finished SharedServe::client(const QStringList& arguments)
{
    return runQueuescope(arguments, {say("QUEUESCOPE_TOKEN=%1", token)});
}

QByteArray SharedServe::exchange(const QByteArray& request) const
{
    QTcpSocket socket;
    socket.connectToHost(QHostAddress::LocalHost, static_cast<quint16>(port()));
    socket.write(request);
    QByteArray answer;
    const auto isWhole = [&] {
        const qsizetype body = answer.indexOf("\r\n\r\n");
        const QString length =
            QString::fromLatin1(answer.left(body)).toLower().section("content-length: ", 1).section('\r', 0, 0);
        return body > 0 && answer.size() >= body + 4 + length.toInt();
    };
    while (!isWhole() && socket.waitForReadyRead(20'000))
        answer += socket.readAll();
    return answer;
}

QByteArray SharedServe::get(const QString& path, const QString& bearer) const
{
    return exchange(
        say("GET %1 HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %2\r\n\r\n", path, bearer).toUtf8());
}

QString sourceToml(const QString& name, const QString& url)
{
    return say("[[source]]\nname = '%1'\nurl = '%2'\n", name, url);
}

} // namespace qs::test
