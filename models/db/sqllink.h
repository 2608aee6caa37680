#pragma once

#include "models/db/endpoint.h"
#include "models/db/pgconnection.h"

namespace qs {

enum class Dialect { Postgres, MySql, Sqlite };

/// Each value as text; NULL is a null QString.
using TextRows = std::vector<QStringList>;

/// The little that code needs which must run on any SQL store. It throws SqlError and ConnectionError.
class SqlLink
{
public:
    enum Access { Watch, Write };

    virtual ~SqlLink() = default;

    virtual Dialect dialect() const = 0;
    virtual TextRows query(const QString& sql) = 0;
    virtual QString literal(const QString& text) const = 0;

    QString identifier(const QString& name) const;
    /// Runs this dialect's sql/DIALECT/NAME.sql.
    TextRows queryFile(const QString& name, const QHash<QString, QString>& pieces = {});
    /// The first value of the first row.
    QString value(const QString& sql);
};

std::unique_ptr<SqlLink> linkTo(PgConnection& connection, SqlLink::Access access);
/// For MySQL and SQLite. It must stay on the thread that opened it.
std::unique_ptr<SqlLink> linkTo(const Endpoint& endpoint, SqlLink::Access access);

} // namespace qs
