#pragma once

#include "models/actions/fixer.h"
#include "models/config/config.h"
#include "models/stores/connectionspec.h"
#include "models/stores/route.h"

#include <memory>
#include <stop_token>

namespace qs {

/// One database to watch.
struct Source {
    QString name;
    Place connection;
    std::optional<Place> actionConnection;
    bool readOnly = false;
    Access access;
    /// It comes from the config file.
    bool isSaved = false;
    /// The demo's: it is neither recorded nor announced.
    bool isThrowaway = false;
    /// Of times that are stored without a zone; empty for UTC.
    QString timeZone;
    /// The demo's history before this is made up.
    std::optional<Instant> madeUpUntil;
    /// If set, the ServerInfo::identity that an action must find.
    QString identity;
    /// Payload fields whose values may be stored and sent.
    QStringList groupBy;

    /// Null unless it is the address of a `serve`, which stands for all of that one's sources.
    const Endpoint* serve() const;

    static Source from(const SavedSource& saved);

    /// Takes a saved source's name or a connection string; throws an Error if it is neither.
    static Source resolve(const QString& text, const Config& config);

    /// What its history and incidents are kept under: where it is, whatever its name or role.
    QString key() const;
    Fixer fixer(Config config) const;
};

} // namespace qs
