#pragma once

#include <QString>

namespace qs {

class SqlLink;

/// What tells a server from its copies, which have the same ServerInfo::identity.
struct ServerCopy {
    /// Changes when a standby is promoted, or a file is replaced.
    QString lineage;
    /// Changes with each start and each crash.
    QString instance;
    /// Route::address().
    QString address;

    static ServerCopy read(SqlLink& link, const QString& address);

    /// One server can have many addresses, and many instances, but a copy has neither of them.
    bool isSameServer(const ServerCopy& other) const
    {
        return lineage == other.lineage && (instance == other.instance || address == other.address);
    }
};

} // namespace qs
