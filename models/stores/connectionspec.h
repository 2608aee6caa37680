#pragma once

#include <QMap>
#include <QString>

struct _PQconninfoOption; // NOLINT(bugprone-reserved-identifier): libpq's name

namespace qs {

/// Copies the options that are set out of libpq's array, and frees it.
QMap<QString, QString> takeOptions(_PQconninfoOption* array);

/// Where and how to connect. It may hold a password, so it never hands out its text whole.
class ConnectionSpec
{
public:
    /// Takes a URI, key=value pairs, a database's name, or nothing for the PG* variables.
    /// The Error it throws never repeats the input.
    static ConnectionSpec parse(const QString& text);

    ConnectionSpec with(const QString& keyword, const QString& value) const;
    /// With the host, port and password that libpq would find in variables, service files and .pgpass, without
    /// connecting.
    /// Throws a ConnectionError for a list of hosts.
    ConnectionSpec resolved() const;
    /// "host:port/database", or the service's name: the same for every role.
    QString location() const;
    const QMap<QString, QString>& options() const { return m_options; }

    /// "database@host", or the service's name.
    QString displayName() const;

private:
    QString option(const char* keyword, const char* variable, const QString& fallback = {}) const;

    QMap<QString, QString> m_options;
};

} // namespace qs
