#pragma once

#include "models/db/dialect.h"
#include "models/db/endpoint.h"
#include "models/db/pgconnection.h"

namespace qs {

/// Each value as text; NULL is a null QString.
using TextRows = std::vector<QStringList>;
TextRows textsOf(const DbRows& rows);

/// The little that code needs which must run on any SQL store. It throws SqlError and ConnectionError.
class SqlLink
{
public:
    enum Access { Watch, Write };

    virtual ~SqlLink() = default;

    virtual Dialect dialect() const = 0;
    virtual TextRows query(const QString& sql) = 0;
    QString literal(const QString& text) const { return quoteLiteral(dialect(), text); }

    QString identifier(const QString& name) const { return quoteIdentifier(dialect(), name); }
    /// Runs this dialect's sql/DIALECT/NAME.sql.
    TextRows queryFile(const QString& name, const QHash<QString, QString>& pieces = {});
    /// The first value of the first row.
    QString value(const QString& sql);
};

std::unique_ptr<SqlLink> linkTo(PgConnection& connection, SqlLink::Access access);
/// For MySQL and SQLite. It must stay on the thread that opened it.
std::unique_ptr<SqlLink> linkTo(const Endpoint& endpoint, SqlLink::Access access);

} // namespace qs
