#pragma once

#include "models/stores/sql/dialect.h"

#include <stop_token>

namespace qs {

/// Each value as text; NULL is a null QString.
using TextRows = std::vector<QStringList>;
TextRows textsOf(const DbRows& rows);

/// The little that code needs which must run on any SQL store. It throws SqlError and ConnectionError.
class SqlLink
{
public:
    /// An action's server that says nothing for this long is taken to be lost.
    static constexpr Seconds silenceTimeout = 10s;

    virtual ~SqlLink() = default;

    virtual Dialect dialect() const = 0;
    virtual TextRows query(const QString& sql) = 0;
    /// An action calls this every few seconds while it has nothing to send, or the server takes it for gone.
    virtual void keepAlive() {}
    /// Has the server stop a long statement once this asks to stop, where the store has such statements.
    virtual void stopStatementOn(const std::stop_token& /*cancel*/) {}

    const SqlDialect& sql() const { return sqlOf(dialect()); }
    QString literal(const QString& text) const { return quoteLiteral(dialect(), text); }
    QString identifier(const QString& name) const { return quoteIdentifier(dialect(), name); }
    /// Runs this dialect's sql/DIALECT/NAME.sql.
    TextRows queryFile(const QString& name, const QHash<QString, QString>& pieces = {});
    /// The first value of the first row.
    QString value(const QString& sql);
};

/// It only reads, through a session that must outlive it.
std::unique_ptr<SqlLink> readingLink(StoreSession& session, Dialect dialect);

} // namespace qs
