#pragma once

#include "models/config/noticesettings.h"

namespace qs {

struct ListenAddress {
    /// An IP address.
    QString host;
    quint16 port = 0;

    /// From ADDRESS:PORT, or a port on loopback; empty if it is not that.
    static std::optional<ListenAddress> parse(const QString& text);
    QString toString() const;
};

struct ServeSettings {
    static constexpr qsizetype shortestToken = 16;

    /// It opens everything. Without it there is no API.
    Secret token;
    /// It opens only what the wall shows.
    Secret wallToken;
    /// It opens only the metrics.
    Secret metricsToken;
    /// These need no token, though one is set.
    bool isMetricsOpen = false;
    bool isWallOpen = false;
    bool showsWall = false;
    QString certificatePath;
    QString keyPath;
    /// Where clients reach it, if that is not where it listens.
    QUrl address;
    /// Unless --listen is given.
    std::optional<ListenAddress> listen;
};

ServeSettings readServeSettings(const TomlSection& root);

} // namespace qs
