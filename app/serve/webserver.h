#pragma once

#include "app/serve/api.h"
#include "app/serve/gate.h"
#include "app/serve/incidentshell.h"
#include "app/serve/publicfleet.h"
#include "app/serve/webincidents.h"
#include "app/serve/webwall.h"

#include <QHttpServer>
#include <QTcpServer>

namespace qs {

/// All that `serve` offers on its port: the metrics, the incidents that notices link to, and if the config says so the
/// API and the wall.
class WebServer : public QObject
{
public:
    /// Throws an Error if a token or the certificate will not do.
    explicit WebServer(const ServeSettings& settings);

    /// Returns why it cannot; empty if it does.
    QString listen(const QHostAddress& address, quint16 port);
    /// Where it listens.
    QUrl address() const;
    /// The fleet must have all its sources, send notices, and outlive this.
    void offer(Fleet& fleet);

private:
    QHttpServerResponse answer(const QHttpServerRequest& request, const Fleet& fleet);
    QHttpServerResponse turnAway(const QHttpServerRequest& request) const;

    ServeSettings m_settings;
    Gate m_gate;
    IncidentShell m_incidentPage;
    std::unique_ptr<PublicFleet> m_publicFleet;
    std::unique_ptr<Api> m_api;
    std::unique_ptr<WebIncidents> m_incidents;
    std::unique_ptr<WebWall> m_wall;
    QHttpServer m_http;
    /// m_http owns it.
    QTcpServer* m_socket;
};

} // namespace qs
