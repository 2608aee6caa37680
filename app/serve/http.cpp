#include "app/serve/http.h"

#include "models/sample/format.h"

#include <QCryptographicHash>
#include <QJsonDocument>
#include <QJsonObject>
#if QT_VERSION >= QT_VERSION_CHECK(6, 8, 0)
#include <QHttpHeaders>
#endif

namespace qs {

QHttpServerResponse respond(const QByteArray& type, const QByteArray& body, HttpStatus status,
                            const QByteArray& encoding)
{
    QHttpServerResponse response(type, body, status);
    const std::pair<QByteArray, QByteArray> wanted[]{
        {"Cache-Control", "no-store"},
        {"X-Content-Type-Options", "nosniff"},
        {"Referrer-Policy", "no-referrer"},
        {"Content-Security-Policy", "default-src 'none'; img-src blob: data:; connect-src 'self'; script-src "
                                    "'unsafe-inline'; style-src 'unsafe-inline'"},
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

QHttpServerResponse refuse(HttpStatus status, const QString& why)
{
    return respond("application/json", QJsonDocument(QJsonObject{{"error", why}}).toJson(QJsonDocument::Compact),
                   status);
}

static QByteArray tokenDigest(const QByteArray& token)
{
    return QCryptographicHash::hash(token, QCryptographicHash::Sha256);
}

static QByteArray digestOfSetting(const Secret& secret, const char* key)
{
    if (!secret.isSet())
        return {};
    if (secret.value().size() < ServeSettings::shortestToken)
        throw Error(say("serve's %1 is too short: it needs at least %2 characters, as from `openssl rand -hex 24`", key,
                        ServeSettings::shortestToken));
    return tokenDigest(secret.value().toUtf8());
}

/// In the same time wherever they differ.
static bool isSameDigest(const QByteArray& a, const QByteArray& b)
{
    int differences = a.size() == b.size() ? 0 : 1;
    for (qsizetype i = 0; i < std::min(a.size(), b.size()); ++i)
        differences |= a[i] ^ b[i];
    return differences == 0;
}

Tokens::Tokens(const ServeSettings& settings)
    : m_full(digestOfSetting(settings.token, "token")), m_public(digestOfSetting(settings.wallToken, "wall_token"))
{
    if (!m_full.isEmpty() && m_full == m_public)
        throw Error("serve's wall_token must differ from its token");
}

Clearance Tokens::clearanceOf(const QHttpServerRequest& request) const
{
    const QByteArray header = request.value("Authorization");
    if (header.left(7).toLower() != "bearer ")
        return Clearance::None;
    const QByteArray given = tokenDigest(header.mid(7).trimmed());
    const bool isFull = isSameDigest(given, m_full);
    const bool isPublic = isSameDigest(given, m_public);
    return isFull ? Clearance::Full : isPublic ? Clearance::Public : Clearance::None;
}

} // namespace qs
