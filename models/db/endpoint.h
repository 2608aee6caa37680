#pragma once

#include "models/db/connectionspec.h"

#include <QUrl>

#include <optional>
#include <variant>

namespace qs {

/// A store other than PostgreSQL. It may hold a password, so it never hands out its text whole.
struct Endpoint {
    enum Kind { MySql, Sqlite, Redis };

    /// Empty if the text is not of these kinds. The Error it throws never repeats the input.
    static std::optional<Endpoint> parse(const QString& text);

    QString displayName() const;
    QString option(const QString& name) const;

    Kind kind = Sqlite;
    QUrl url;
    /// A file's path, a database's name, or its number.
    QString database;
};

/// Where any source is.
using Place = std::variant<ConnectionSpec, Endpoint>;

Place parsePlace(const QString& text);
Place withPassword(Place place, const QString& password);

} // namespace qs
