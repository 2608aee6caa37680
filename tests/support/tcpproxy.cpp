#include "tests/support/tcpproxy.h"

#include <QEventLoop>
#include <QHostAddress>
#include <QTcpServer>
#include <QTcpSocket>
#include <QTimer>

#include <future>
#include <stop_token>

namespace qs::test {

/// Writes what one end sends to the other, in order, each piece after the delay that was in force when it came.
static void forward(QTcpSocket* from, QTcpSocket* to, const std::atomic_bool& isSilent,
                    const std::atomic<std::chrono::milliseconds>& delay)
{
    const auto held = std::make_shared<QByteArrayList>();
    QObject::connect(from, &QTcpSocket::readyRead, to, [=, &isSilent, &delay] {
        const QByteArray bytes = from->readAll();
        if (isSilent)
            return;
        held->append(bytes);
        QTimer::singleShot(delay.load(), Qt::PreciseTimer, to, [=] {
            to->setSocketOption(QAbstractSocket::LowDelayOption, 1);
            if (const QByteArray next = held->takeFirst(); to->isOpen())
                to->write(next);
        });
    });
}

QString TcpProxy::reroute(const QString& url) const
{
    return QString(url).replace(QString(":%1/").arg(m_target), QString(":%1/").arg(m_port));
}

TcpProxy::TcpProxy(int target) : m_target(target)
{
    std::promise<int> listening;
    auto port = listening.get_future();
    m_thread = std::jthread([this, target, listening = std::move(listening)](const std::stop_token& stop) mutable {
        QEventLoop events;
        QTcpServer server;
        server.listen(QHostAddress::LocalHost);
        QObject::connect(&server, &QTcpServer::newConnection, [&] {
            QTcpSocket* client = server.nextPendingConnection();
            auto* upstream = new QTcpSocket(client);
            upstream->connectToHost(QHostAddress::LocalHost, static_cast<quint16>(target));
            forward(client, upstream, m_isSilent, m_oneWay);
            forward(upstream, client, m_isSilent, m_oneWay);
            QObject::connect(client, &QTcpSocket::disconnected, upstream, &QTcpSocket::close);
        });
        listening.set_value(server.serverPort());
        QTimer slice;
        slice.start(20);
        while (!stop.stop_requested())
            events.processEvents(QEventLoop::WaitForMoreEvents);
    });
    m_port = port.get();
}

} // namespace qs::test
