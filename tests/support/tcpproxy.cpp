#include "tests/support/tcpproxy.h"

#include <QEventLoop>
#include <QHostAddress>
#include <QTcpServer>
#include <QTcpSocket>
#include <QTimer>

#include <future>
#include <stop_token>

namespace qs::test {

TcpProxy::TcpProxy(int target)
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
            for (const auto& ends : {std::pair(client, upstream), {upstream, client}}) {
                QObject::connect(ends.first, &QTcpSocket::readyRead, ends.second, [this, ends] {
                    if (const QByteArray bytes = ends.first->readAll(); !m_isSilent)
                        ends.second->write(bytes);
                });
            }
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
