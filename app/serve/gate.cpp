#include "app/serve/gate.h"

#include "app/serve/http.h"
#include "models/figures/format.h"

#include <QCryptographicHash>

namespace qs {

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

Gate::Gate(const ServeSettings& settings)
    : m_main(digestOfSetting(settings.token, "token")), m_wall(digestOfSetting(settings.wallToken, "wall_token")),
      m_metrics(digestOfSetting(settings.metricsToken, "metrics_token")), m_isMetricsOpen(settings.isMetricsOpen),
      m_isWallOpen(settings.isWallOpen)
{
    if ((!m_main.isEmpty() && (m_main == m_wall || m_main == m_metrics)) || (!m_wall.isEmpty() && m_wall == m_metrics))
        throw Error("serve's token, wall_token and metrics_token must differ from each other");
}

bool Gate::admits(const QHttpServerRequest& request, Area area) const
{
    const bool hasTokens = !m_main.isEmpty() || !m_wall.isEmpty() || !m_metrics.isEmpty();
    if (!hasTokens || area == Area::Incident || (area == Area::Metrics && m_isMetricsOpen) ||
        (area == Area::Wall && m_isWallOpen))
        return true;
    const QByteArray given = tokenDigest(bearerOf(request));
    return isSameDigest(given, m_main) || (area == Area::Metrics && isSameDigest(given, m_metrics)) ||
           ((area == Area::Wall || area == Area::PublicApi) && isSameDigest(given, m_wall));
}

} // namespace qs
