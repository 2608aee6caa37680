#pragma once

#include "models/stores/endpoint.h"
#include "models/stores/postgres/pgconnection.h"
#include "models/stores/sql/dialect.h"

namespace qs {

/// Each value as text; NULL is a null QString.
using TextRows = std::vector<QStringList>;
TextRows textsOf(const DbRows& rows);

/// The little that code needs which must run on any SQL store. It throws SqlError and ConnectionError.
class SqlLink
{
public:
    enum Access {
        Watch,
        /// To write as an action, whose locks the server frees if we vanish.
        Act,
        /// To write as any other client.
        Write,
    };

    /// An action's server that says nothing for this long is taken to be lost.
    static constexpr Seconds silenceTimeout = 10s;

    virtual ~SqlLink() = default;

    virtual Dialect dialect() const = 0;
    virtual TextRows query(const QString& sql) = 0;
    /// An action calls this every few seconds while it has nothing to send, or the server takes it for gone.
    virtual void keepAlive() {}
    /// Has the server stop a long statement once this asks to stop, where the store has such statements.
    virtual void stopStatementOn(const std::stop_token& /*cancel*/) {}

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
/// To watch MySQL or SQLite.
std::unique_ptr<StoreSession> sessionTo(const Endpoint& endpoint, const std::stop_token& stop = {});

} // namespace qs
