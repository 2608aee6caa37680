#pragma once

#include "models/sample/units.h"

#include <QJsonValue>
#include <QStringList>

#include <memory>
#include <optional>
#include <vector>

struct pg_result;

namespace qs {

/// One row of a result, read by column name. A column that is not there reads as NULL.
class DbRow
{
public:
    DbRow(std::shared_ptr<pg_result> result, int row) : m_result(std::move(result)), m_row(row) {}

    bool isNull(const char* column) const { return raw(column) == nullptr; }
    QString text(const char* column) const { return QString::fromUtf8(raw(column)); }
    bool flag(const char* column) const { return text(column) == u"t"; }
    std::optional<qint64> maybeInteger(const char* column) const;
    qint64 integer(const char* column) const { return maybeInteger(column).value_or(0); }
    int smallInteger(const char* column) const { return static_cast<int>(integer(column)); }
    /// Empty for NULL, and for infinity, which no chart or threshold can use.
    std::optional<double> number(const char* column) const;
    std::optional<Seconds> seconds(const char* column) const;
    QJsonValue json(const char* column) const;
    /// Every column in order; NULL is a null QString.
    QStringList values() const;

private:
    const char* raw(const char* column) const;

    std::shared_ptr<pg_result> m_result;
    int m_row;
};

using DbRows = std::vector<DbRow>;

/// The server refused a statement; the connection is still good.
class SqlError : public Error
{
public:
    SqlError(const QString& message, QString state) : Error(message), m_state(std::move(state)) {}

    const QString& state() const { return m_state; }
    bool isDenied() const { return m_state == u"42501"; }
    bool isLockTimeout() const { return m_state == u"55P03"; }
    bool isCancelled() const { return m_state == u"57014"; }

private:
    QString m_state;
};

/// The connection failed, went silent or was abandoned, and cannot be used again.
class ConnectionError : public Error
{
public:
    using Error::Error;
};

/// What one statement of a batch came to.
struct Answer {
    DbRows rows;
    std::optional<SqlError> error;

    /// The rows; throws the error if there was one.
    const DbRows& get() const;
};

} // namespace qs
