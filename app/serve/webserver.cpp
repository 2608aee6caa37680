#include "app/serve/webserver.h"

#include "app/serve/listener.h"
#include "models/presenters/prometheus.h"

namespace qs {

WebServer::WebServer(const ServeSettings& settings)
    : m_settings(settings), m_tokens(settings), m_socket(createListener(settings).release())
{
    m_socket->setParent(&m_http);
}

QString WebServer::listen(const QHostAddress& address, quint16 port)
{
    if (!m_socket->listen(address, port))
        return say("cannot listen on %1 port %2: %3", address.toString(), port, m_socket->errorString());
    m_http.bind(m_socket);
    return {};
}

QUrl WebServer::address() const
{
    QUrl url;
    url.setScheme(m_settings.certificatePath.isEmpty() ? "http" : "https");
    url.setHost(m_socket->serverAddress().toString());
    url.setPort(m_socket->serverPort());
    return url;
}

void WebServer::offer(Fleet& fleet)
{
    constexpr auto get = QHttpServerRequest::Method::Get;
    m_http.route("/metrics", get, [&fleet] {
        return QHttpServerResponse(QByteArray("text/plain; version=0.0.4; charset=utf-8"),
                                   prometheusText(fleet).toUtf8());
    });
    if (m_settings.token.isSet() || m_settings.showsWall)
        m_publicFleet = std::make_unique<PublicFleet>(fleet);
    if (m_settings.token.isSet()) {
        m_api = std::make_unique<Api>(fleet, *m_publicFleet, m_tokens);
        m_http.route("/", get, [] {
            return respond("text/plain; charset=utf-8",
                           "This is a Queuescope serve. To open it, or the incident that this address names, run:\n\n"
                           "    queuescope 'THIS ADDRESS'\n");
        });
    }
    m_http.route("/api/", [this](const QUrl& path, const QHttpServerRequest& request) {
        return m_api ? m_api->answer(path.path(), request)
                     : refuse(HttpStatus::NotFound, "it has no API, since its config sets no token under [serve]");
    });
    if (m_settings.showsWall) {
        m_wall = std::make_unique<WebWall>(*m_publicFleet,
                                           m_settings.wallToken.isSet() ? std::optional(m_tokens) : std::nullopt);
        m_http.route("/wall", get, [] { return WebWall::page(); });
        m_http.route("/wall.png", get, [this](const QHttpServerRequest& request) { return m_wall->picture(request); });
    }
}

} // namespace qs
