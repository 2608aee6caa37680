#include "app/serve/http.h"

#include <QJsonDocument>
#include <QJsonObject>
#if QT_VERSION >= QT_VERSION_CHECK(6, 8, 0)
#include <QHttpHeaders>
#endif

namespace qs {

QHttpServerResponse respond(const QByteArray& type, const QByteArray& body, HttpStatus status,
                            const QByteArray& encoding, const QByteArray& policy)
{
    QHttpServerResponse response(type, body, status);
    const std::pair<QByteArray, QByteArray> wanted[]{
        {"Cache-Control", "no-store"},
        {"X-Content-Type-Options", "nosniff"},
        {"Referrer-Policy", "no-referrer"},
        {"Content-Security-Policy", policy},
        {"WWW-Authenticate", status == HttpStatus::Unauthorized ? "Bearer" : ""},
        {"Content-Encoding", encoding}};
    for (const auto& [name, value] : wanted) {
        if (value.isEmpty())
            continue;
#if QT_VERSION >= QT_VERSION_CHECK(6, 8, 0)
        QHttpHeaders headers = response.headers();
        headers.append(name, value);
        response.setHeaders(headers);
#else
        response.setHeader(name, value);
#endif
    }
    return response;
}

QByteArray bearerOf(const QHttpServerRequest& request)
{
    const QByteArray header = request.value("Authorization");
    return header.left(7).toLower() == "bearer " ? header.mid(7).trimmed() : QByteArray();
}

QHttpServerResponse refuse(HttpStatus status, const QString& why)
{
    return respond("application/json", QJsonDocument(QJsonObject{{"error", why}}).toJson(QJsonDocument::Compact),
                   status);
}

} // namespace qs
