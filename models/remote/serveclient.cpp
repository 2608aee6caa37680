#include "models/remote/serveclient.h"

#include "models/figures/clock.h"
#include "models/stores/result.h"
#include "models/stores/tls.h"
#include "models/text/oldertext.h"

#include <QEventLoop>
#include <QHostAddress>
#include <QJsonDocument>
#include <QNetworkProxy>
#include <QNetworkReply>
#include <QTimer>

namespace qs {

namespace {

constexpr int serveSilenceMs = 6000;
constexpr qint64 largestAnswer = qint64(256) << 20;

/// The URL's own host counts, also through ssh: from the far end of a tunnel the token travels on in clear.
void requireSafeForToken(const Endpoint& endpoint)
{
    if (endpoint.url.scheme() == u"https")
        return;
    if (!endpoint.option("ca").isNull())
        throw ConnectionError("?ca= asks for TLS, which http:// does not have; use https://");
    const QString host = endpoint.url.host();
    if (host != u"localhost" && !QHostAddress(host).isLoopback() && endpoint.option("allow_http") != u"true")
        throw ConnectionError("the token would go in clear to another host; use https://, or add ?allow_http=true");
}

Endpoint openWithToken(Route& route)
{
    requireSafeForToken(std::get<Endpoint>(route.place()));
    Endpoint endpoint = std::get<Endpoint>(route.open());
    if (endpoint.url.password().isEmpty())
        endpoint.url.setPassword(qEnvironmentVariable("QUEUESCOPE_TOKEN").trimmed(), QUrl::DecodedMode);
    if (endpoint.url.password().isEmpty())
        throw ConnectionError("there is no token; set QUEUESCOPE_TOKEN, or save one with the source");
    return endpoint;
}

QString problemOf(QNetworkReply& reply, const QByteArray& body)
{
    const int status = reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    if (status / 100 == 2 && reply.error() == QNetworkReply::NoError)
        return {};
    if (const QString said = QJsonDocument::fromJson(body)["error"].toString(); !said.isEmpty())
        return oneLine(said);
    if (status / 100 == 3)
        return say("it answered with a redirect (HTTP %1), which the token does not follow; give the final address",
                   status);
    if (status >= 400)
        return say("it answered HTTP %1, and may not be a queuescope serve", status);
    return reply.error() == QNetworkReply::OperationCanceledError ? "it does not answer" : reply.errorString();
}

} // namespace

ServeClient::ServeClient(const Place& place, const Access& access, bool isPublic, std::stop_token stop)
    : m_route(place, access, stop), m_isPublic(isPublic), m_stop(std::move(stop))
{
    m_network.setProxy(QNetworkProxy::NoProxy);
}

QNetworkRequest ServeClient::requestFor(const QString& path)
{
    if (!m_opened)
        m_opened = openWithToken(m_route);
    const Endpoint& endpoint = *m_opened;
    QUrl url = endpoint.url.adjusted(QUrl::RemoveUserInfo);
    url.setHost(endpoint.dialHost());
    url.setPort(endpoint.dialPort());
    url.setPath(say("%1/api/%2/%3", endpoint.database, protocolVersion, path.section('?', 0, 0)));
    QStringList query{path.section('?', 1), m_isPublic ? "view=public" : ""};
    query.removeAll(QString());
    url.setQuery(query.isEmpty() ? QString() : query.join('&'));

    QNetworkRequest request(url);
    request.setTransferTimeout(serveSilenceMs);
    request.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
    request.setAttribute(QNetworkRequest::Http2AllowedAttribute, false);
    request.setDecompressedSafetyCheckThreshold(largestAnswer);
    request.setRawHeader("Authorization", "Bearer " + oneLine(endpoint.url.password()).toUtf8());
    request.setPeerVerifyName(endpoint.url.host());
    if (!endpoint.option("ca").isNull())
        request.setSslConfiguration(tlsConfigurationFor(endpoint));
    return request;
}

QList<QByteArray> ServeClient::finish(const QList<QNetworkReply*>& replies)
{
    const std::vector<std::unique_ptr<QNetworkReply>> owned(replies.begin(), replies.end());
    QEventLoop loop;
    const std::stop_callback onStop(m_stop, [&] { QMetaObject::invokeMethod(&loop, "quit", Qt::QueuedConnection); });
    for (QNetworkReply* reply : replies) {
        QObject::connect(reply, &QNetworkReply::finished, &loop, &QEventLoop::quit);
        QObject::connect(reply, &QNetworkReply::readyRead, &loop, [reply] {
            if (reply->bytesAvailable() > largestAnswer)
                reply->abort();
        });
    }
    QList<QByteArray> bodies;
    for (QNetworkReply* reply : replies) {
        while (!reply->isFinished() && !m_stop.stop_requested())
            loop.exec();
        if (!reply->isFinished())
            throw ConnectionError("stopped");
        const QByteArray body = reply->isOpen() ? reply->readAll() : QByteArray();
        if (QString problem = problemOf(*reply, body); !problem.isEmpty()) {
            problem.replace(std::exchange(m_opened, std::nullopt).value_or(Endpoint()).url.password(), "…");
            throw ConnectionError(problem.left(300));
        }
        bodies << (reply->attribute(QNetworkRequest::HttpStatusCodeAttribute) == 202 ? QByteArray() : body);
    }
    return bodies;
}

QList<QByteArray> ServeClient::get(const QStringList& paths)
{
    for (const Seconds began = steadyNow();;) {
        QList<QNetworkReply*> replies;
        for (const QString& path : paths)
            replies << m_network.get(requestFor(path));
        QList<QByteArray> bodies = finish(replies);
        for (QByteArray& body : bodies) {
            if (const auto json = m_serverMasksSecrets ? QJsonDocument() : QJsonDocument::fromJson(body);
                json.isObject())
                body = QJsonDocument(maskOlderText(json.object())).toJson(QJsonDocument::Compact);
        }
        if (std::ranges::none_of(bodies, &QByteArray::isNull))
            return bodies;
        if (steadyNow() - began > 20s || !sleepUnlessStopped(m_stop, 30ms + (steadyNow() - began) / 8))
            throw ConnectionError("it takes too long to read its history");
    }
}

SourceList ServeClient::list()
{
    SourceList found = decodeMessage<SourceList>(get({"sources"}).front());
    if (found.protocol != protocolVersion)
        throw ConnectionError(
            say("it speaks protocol version %1, and this Queuescope version %2", found.protocol, protocolVersion));
    m_serverMasksSecrets = found.masksSecrets;
    return found;
}

void ServeClient::send(const QString& sourceId, const SourceCommand& command)
{
    QNetworkRequest request = requestFor(say("sources/%1/commands", sourceId));
    request.setHeader(QNetworkRequest::ContentTypeHeader, "application/json");
    finish({m_network.post(request, encodeMessage(command))});
}

} // namespace qs
