#pragma once

#include "models/stores/endpoint.h"

#include <stop_token>

class QProcess;

namespace qs {

/// What it takes to get to a place, beyond its address.
struct Access {
    QString passwordCommand;
    /// The name that the keychain has its password under.
    QString keychainEntry;
    /// The bastion, as ssh takes it.
    QString ssh;
    QStringList sshOptions;
};

/// The way to one place: it fetches the password and keeps the tunnel up. It stays on the thread that first opens it.
class Route
{
public:
    Route(Place place, Access access, std::stop_token stop = {});
    Route(Route&&) noexcept;
    ~Route();

    /// As it was given.
    const Place& place() const { return m_place; }
    /// Where it leads, as the user wrote it: the same for every role, and for every run of a tunnel.
    QString address() const;
    /// What to connect to now. Call it for each new connection, since tokens expire. Throws a ConnectionError.
    Place open();

private:
    QString runPasswordCommand() const;
    /// Returns the local port that leads to "host:port", or to a socket's path, as the bastion sees it.
    quint16 tunnelTo(const QString& target);

    Place m_place;
    Access m_access;
    std::stop_token m_stop;
    QString m_keychainPassword;
    std::unique_ptr<QProcess> m_tunnel;
};

} // namespace qs
