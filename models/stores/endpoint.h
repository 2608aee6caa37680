#pragma once

#include "models/stores/connectionspec.h"

#include <QUrl>

#include <optional>
#include <variant>

namespace qs {

constexpr auto needsOwnConnection =
    "jobs and actions never pass through serve; give your own connection to the database";

/// A store other than PostgreSQL, or a `serve`, whose password is its token. It may hold a password, so it never hands
/// out its text whole.
struct Endpoint {
    enum Kind { MySql, Sqlite, Redis, Serve };

    /// Empty if the text is not of these kinds. The Error it throws never repeats the input.
    static std::optional<Endpoint> parse(const QString& text);

    QString displayName() const;
    /// The same for every user.
    QString location() const;
    int port() const
    {
        return url.port(kind == Redis ? 6379 : kind == MySql ? 3306 : url.scheme() == u"https" ? 443 : 80);
    }
    /// Where to connect: the URL's host and port, or the near end of a tunnel to them.
    QString dialHost() const { return tunnelPort ? "127.0.0.1" : url.host(); }
    quint16 dialPort() const { return tunnelPort ? tunnelPort : static_cast<quint16>(port()); }
    QString option(const QString& name) const;

    Kind kind = Sqlite;
    QUrl url;
    /// A file's path, a database's name, or its number.
    QString database;
    quint16 tunnelPort = 0;
};

/// Where any source is.
using Place = std::variant<ConnectionSpec, Endpoint>;

Place parsePlace(const QString& text);
Place withPassword(Place place, const QString& password);
Place withUser(Place place, const QString& user);
QString userOf(const Place& place);
/// Empty if it has none.
QString passwordOf(const Place& place);
/// False also for text that is no place.
bool holdsPassword(const QString& text);

} // namespace qs
