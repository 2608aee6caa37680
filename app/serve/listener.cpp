#include "app/serve/listener.h"

#include "models/remote/protocol.h"

#include <QFile>
#include <QSslKey>
#include <QSslServer>
#include <QTimer>

namespace qs {

namespace {

/// To send a request or to take an answer, and between two requests.
constexpr auto clientPatience = 30s;
constexpr qint64 mostUnsentBytes = qint64(32) << 20;

void refuseConnection(QTcpSocket& socket, const char* status, const QString& why)
{
    const QByteArray body = say(R"({"error": "%1"})", why).toUtf8();
    // QHttpServer must not see what is left of the request.
    QObject::disconnect(&socket, &QTcpSocket::readyRead, nullptr, nullptr);
    QObject::connect(&socket, &QTcpSocket::readyRead, &socket, [&socket] { socket.skip(socket.bytesAvailable()); });
    socket.skip(socket.bytesAvailable());
    socket.write(say("HTTP/1.1 %1\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: %2\r\n\r\n",
                     status, body.size())
                     .toUtf8() +
                 body);
    // Closing at once, with its bytes unread, would reset the connection before the client has the answer.
    QTimer::singleShot(500ms, &socket, &QTcpSocket::abort);
}

/// Its slot is connected before QHttpServer's, and so runs first.
void limitConnection(QTcpSocket& socket)
{
    socket.setReadBufferSize(largestRequest + 1);
    auto* patience = new QTimer(&socket);
    QObject::connect(patience, &QTimer::timeout, &socket, &QTcpSocket::abort);
    patience->start(clientPatience);
    const auto unanswered = std::make_shared<qint64>(0);
    QObject::connect(&socket, &QTcpSocket::bytesWritten, patience, [patience, unanswered] {
        *unanswered = 0;
        patience->start();
    });
    QObject::connect(&socket, &QTcpSocket::readyRead, patience, [&socket, unanswered] {
        *unanswered += socket.bytesAvailable();
        if (*unanswered > largestRequest)
            refuseConnection(socket, "413 Content Too Large",
                             say("a request has at most %1", formatBytes(largestRequest)));
        else if (socket.bytesToWrite() > mostUnsentBytes)
            refuseConnection(socket, "429 Too Many Requests", "read the answers before you ask again");
    });
}

template <typename Server>
class LimitedServer : public Server
{
public:
    QTcpSocket* nextPendingConnection() override
    {
        while (QTcpSocket* socket = Server::nextPendingConnection()) {
            QObject::connect(socket, &QTcpSocket::disconnected, socket, &QObject::deleteLater);
            if (*m_open < mostConnections) {
                ++*m_open;
                QObject::connect(socket, &QObject::destroyed, [open = m_open] { --*open; });
                limitConnection(*socket);
                return socket;
            }
            refuseConnection(*socket, "503 Service Unavailable",
                             say("serve takes at most %1 connections", mostConnections));
        }
        return nullptr;
    }

private:
    std::shared_ptr<int> m_open = std::make_shared<int>(0);
};

QSslConfiguration tlsFrom(const ServeSettings& settings)
{
    QSslConfiguration tls = QSslConfiguration::defaultConfiguration();
    tls.setLocalCertificateChain(QSslCertificate::fromPath(settings.certificatePath));
    if (tls.localCertificateChain().isEmpty())
        throw Error(say("no certificate in PEM form could be read from %1", settings.certificatePath));
    QFile file(settings.keyPath);
    const QByteArray pem = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    tls.setPrivateKey(QSslKey(pem, tls.localCertificate().publicKey().algorithm()));
    if (tls.privateKey().isNull())
        throw Error(say("no key in PEM form, without a passphrase, could be read from %1", settings.keyPath));
    tls.setPeerVerifyMode(QSslSocket::VerifyNone);
    return tls;
}

} // namespace

std::unique_ptr<QTcpServer> createListener(const ServeSettings& settings)
{
    if (settings.certificatePath.isEmpty())
        return std::make_unique<LimitedServer<QTcpServer>>();
    auto server = std::make_unique<LimitedServer<QSslServer>>();
    server->setSslConfiguration(tlsFrom(settings));
    return server;
}

} // namespace qs
