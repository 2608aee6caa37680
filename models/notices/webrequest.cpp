#include "models/notices/webrequest.h"

#include "models/figures/format.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QMetaEnum>
#include <QNetworkAccessManager>
#include <QNetworkReply>
#include <QNetworkRequest>
#include <QRegularExpression>
#include <QUrl>

#include <functional>

namespace qs {

/// Qt's own sentence can quote the URL, which is a secret.
static QString inWords(QNetworkReply::NetworkError error)
{
    if (error == QNetworkReply::OperationCanceledError)
        return "no answer in 10 s";
    static const QRegularExpression wordStart("(?<=[a-z])(?=[A-Z])");
    QString name = QMetaEnum::fromType<QNetworkReply::NetworkError>().valueToKey(error);
    return name.remove("Error").replace(wordStart, " ").toLower();
}

/// Slack and PagerDuty say in the body why they refuse. A server may also repeat the request there, with its secrets.
static QString reasonInBody(QNetworkReply& reply, const QString& routingKey)
{
    constexpr qsizetype longest = 200;
    QString body = QString::fromUtf8(reply.read(4096)).trimmed();
    const QUrl url = reply.request().url();
    for (const QString& part : (url.path() + '/' + url.query() + '/' + url.password() + '/' + routingKey)
                                   .split(QRegularExpression("[/&=]"))) {
        if (part.size() >= 6)
            body.replace(part, "…");
    }
    return body.isEmpty() || body.startsWith('<') ? QString() : say(" (%1)", oneLine(body).left(longest));
}

static Delivery deliveryOf(QNetworkReply& reply, const QString& routingKey)
{
    const int status = reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    if (status / 100 == 2)
        return {};
    if (status == 0)
        return {inWords(reply.error()), true};
    return {say("HTTP %1 %2", status, oneLine(reply.attribute(QNetworkRequest::HttpReasonPhraseAttribute).toString()))
                    .trimmed() +
                reasonInBody(reply, routingKey),
            status == 408 || status == 429 || status >= 500,
            Seconds(std::clamp(reply.rawHeader("Retry-After").toInt(), 0, 3600))};
}

void sendWebRequest(QNetworkAccessManager& network, const QUrl& url, const std::optional<QJsonObject>& body,
                    std::function<void(const Delivery&)> done)
{
    QNetworkRequest request(url);
    request.setTransferTimeout(10'000);
    request.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
    request.setHeader(QNetworkRequest::UserAgentHeader, "Queuescope");
    if (body)
        request.setHeader(QNetworkRequest::ContentTypeHeader, "application/json");
    QNetworkReply* reply =
        body ? network.post(request, QJsonDocument(*body).toJson(QJsonDocument::Compact)) : network.get(request);
    QObject::connect(
        reply, &QNetworkReply::finished, &network,
        [reply, done = std::move(done), key = body.value_or(QJsonObject()).value("routing_key").toString()] {
            reply->deleteLater();
            done(deliveryOf(*reply, key));
        });
}

} // namespace qs
