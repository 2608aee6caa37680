#pragma once

#include "models/config/servesettings.h"

#include <QHttpServerRequest>

namespace qs {

/// What a request is for. Whatever is not listed by itself is Private.
enum class Area {
    Metrics,
    Wall,
    PublicApi,
    /// What a notice's link leads to. It takes that link's key, and no token.
    Incident,
    Private
};

/// Decides which requests `serve` answers. Once any token is set, each area needs one, unless the config opens it.
class Gate
{
public:
    /// Throws an Error if a token is missing from its variable, is too short, or is the same as another.
    explicit Gate(const ServeSettings& settings);

    bool admits(const QHttpServerRequest& request, Area area) const;

private:
    /// Digests, which have one length whatever the token's; empty where there is none.
    QByteArray m_main;
    QByteArray m_wall;
    QByteArray m_metrics;
    bool m_isMetricsOpen;
    bool m_isWallOpen;
};

} // namespace qs
