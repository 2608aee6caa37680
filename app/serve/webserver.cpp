#include "app/serve/webserver.h"

#include "app/serve/listener.h"
#include "models/presenters/prometheus.h"

#include <QUrlQuery>

namespace qs {

static Area areaOf(const QHttpServerRequest& request)
{
    const QString path = request.url().path();
    if (path == u"/metrics")
        return Area::Metrics;
    if (path == u"/wall" || path == u"/wall.png")
        return Area::Wall;
    if (path == u"/incident" || (path == u"/" && IncidentLink::in(request.url())))
        return Area::Incident;
    return path.startsWith("/api/") && request.query().queryItemValue("view") == u"public" ? Area::PublicApi
                                                                                           : Area::Private;
}

WebServer::WebServer(const ServeSettings& settings)
    : m_settings(settings), m_gate(settings), m_incidentPage(settings.token.isSet()),
      m_socket(createListener(settings).release())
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
    const bool sendsLinks = !fleet.config().notices.webhooks.empty();
    if (m_settings.token.isSet() || m_settings.showsWall || sendsLinks)
        m_publicFleet = std::make_unique<PublicFleet>(fleet);
    if (m_publicFleet)
        m_incidents = std::make_unique<WebIncidents>(*fleet.notifier(), *m_publicFleet);
    if (m_settings.token.isSet())
        m_api = std::make_unique<Api>(fleet, *m_publicFleet);
    if (m_settings.showsWall)
        m_wall = std::make_unique<WebWall>(*m_publicFleet);
    // The only route, so that no path can be added beside the gate.
    m_http.route("/", [this, &fleet](const QUrl&, const QHttpServerRequest& request) {
        if (!m_gate.admits(request, areaOf(request)))
            return turnAway(request);
        std::optional<QHttpServerResponse> response;
        if (const auto failure = failureOf([&] { response.emplace(answer(request, fleet)); }))
            logFailure(*failure);
        return response ? std::move(*response) : refuse(HttpStatus::InternalServerError, "serve failed; see its log");
    });
}

QHttpServerResponse WebServer::turnAway(const QHttpServerRequest& request) const
{
    // A browser sends no token for a page, but shows the body of a refusal. These two hold nothing about the sources.
    const QString path = request.url().path();
    if (path == u"/wall" && m_wall)
        return WebWall::page(HttpStatus::Unauthorized);
    if (path == u"/")
        return m_incidentPage.respond(HttpStatus::Unauthorized);
    if (path.startsWith("/api/") && m_gate.admits(request, Area::PublicApi))
        return refuse(HttpStatus::Forbidden, "this token is only for the wall");
    return refuse(HttpStatus::Unauthorized, request.value("Authorization").isEmpty()
                                                ? "this needs the header Authorization: Bearer TOKEN"
                                                : "the token is wrong");
}

QHttpServerResponse WebServer::answer(const QHttpServerRequest& request, const Fleet& fleet)
{
    const QString path = request.url().path();
    if (path.startsWith("/api/")) {
        return m_api ? m_api->answer(path.section('/', 2), areaOf(request) == Area::PublicApi, request)
                     : refuse(HttpStatus::NotFound, "it has no API, since its config sets no token under [serve]");
    }
    if (path == u"/incident" && m_incidents)
        return m_incidents->answer(request);
    if (request.method() == QHttpServerRequest::Method::Get) {
        if (path == u"/metrics")
            return respond("text/plain; version=0.0.4; charset=utf-8", prometheusText(fleet).toUtf8());
        if (path == u"/wall" && m_wall)
            return WebWall::page(HttpStatus::Ok);
        if (path == u"/wall.png" && m_wall)
            return m_wall->picture(request);
        if (path == u"/")
            return m_incidentPage.respond(HttpStatus::Ok);
    }
    return refuse(HttpStatus::NotFound, "there is no such path");
}

} // namespace qs
