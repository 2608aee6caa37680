#pragma once

#include "models/figures/units.h"

#include <QByteArrayList>
#include <QJsonValue>
#include <QStringList>

#include <memory>
#include <optional>
#include <vector>

namespace qs {

/// One row of a result, read by column name. A column that is not there reads as NULL.
class DbRow
{
public:
    using Columns = std::shared_ptr<const QByteArrayList>;

    /// Each value as text; NULL is a null array.
    DbRow(Columns columns, QByteArrayList values) : m_columns(std::move(columns)), m_values(std::move(values)) {}

    /// A row in which every column is NULL.
    static DbRow empty() { return {std::make_shared<QByteArrayList>(), {}}; }

    bool isNull(const char* column) const { return raw(column).isNull(); }
    QString text(const char* column) const { return QString::fromUtf8(raw(column)); }
    /// Like text(), but two names that are not UTF-8 stay apart.
    QString name(const char* column) const;
    bool flag(const char* column) const { return raw(column) == "t" || raw(column) == "1"; }
    std::optional<qint64> maybeInteger(const char* column) const;
    qint64 integer(const char* column) const { return maybeInteger(column).value_or(0); }
    int smallInteger(const char* column) const { return static_cast<int>(integer(column)); }
    /// Empty for NULL, and for infinity, which no chart or threshold can use.
    std::optional<double> number(const char* column) const;
    std::optional<Seconds> seconds(const char* column) const;
    QJsonValue json(const char* column) const;
    const QByteArrayList& columns() const { return *m_columns; }
    /// Every column in order; NULL is a null QString.
    QStringList values() const;

private:
    QByteArray raw(const char* column) const;

    Columns m_columns;
    QByteArrayList m_values;
};

using DbRows = std::vector<DbRow>;

/// What went wrong, as each driver reads it from its store's code.
enum class ErrorKind {
    Other,
    Denied,
    Locked,
    Deadlock,
    /// It ran out of time, or was cancelled.
    Cancelled,
    /// A unique or a foreign key forbids it.
    Conflict,
    NoSuchTable,
    NotSupported,
    /// A value does not fit the type that it is compared with.
    BadValue,
};

/// The server refused a statement; the connection is still good.
class SqlError : public Error
{
public:
    /// The message may quote a row, so its secrets are masked.
    explicit SqlError(const QString& message, ErrorKind kind = ErrorKind::Other);

    ErrorKind kind() const { return m_kind; }
    bool isDenied() const { return m_kind == ErrorKind::Denied; }
    bool isLockTimeout() const { return m_kind == ErrorKind::Locked; }
    bool isDeadlock() const { return m_kind == ErrorKind::Deadlock; }
    bool isConflict() const { return m_kind == ErrorKind::Conflict; }
    bool isCancelled() const { return m_kind == ErrorKind::Cancelled; }

private:
    ErrorKind m_kind;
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
    /// The first value of each row; throws the error if there was one.
    QStringList texts() const;
};

} // namespace qs
