#pragma once

#include "models/stores/postgres/pgconnection.h"

namespace qs {

/// Whether a connection keeps one server session to itself, as an action's lock, settings and cancel need.
struct SessionProbe {
    enum Kind {
        Direct,
        /// Behind a proxy, or a pooler in session mode.
        Reserved,
        /// Behind a pooler in transaction or statement mode.
        Shared,
        Unknown,
    };

    /// Leaves nothing on the session. Only behind a proxy does it open a second connection, for a moment.
    static SessionProbe of(PgConnection& connection, const ConnectionSpec& spec);

    bool isOwn() const { return kind == Direct || kind == Reserved; }

    Kind kind = Unknown;
    QString whyUnknown;
};

/// The pid that the server knows the session by. A proxy gives libpq another.
int serverPidOf(PgConnection& connection, Seconds patience = PgConnection::silenceTimeout);

} // namespace qs
