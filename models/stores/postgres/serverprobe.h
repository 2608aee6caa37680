#pragma once

#include "models/db/pgconnection.h"
#include "models/sample/sample.h"
#include "models/stores/ratemeter.h"

#include <QHash>

namespace qs {

/// Reads what concerns the whole server: sessions, subtransactions and the xmin horizon.
class ServerProbe
{
public:
    /// Returns a token that changes whenever the server's counters start again.
    QString read(PgConnection& connection, Sample& sample);
    void forgetCounters() { *this = {}; }
    /// For a look between polls: the sessions in full, or only who last ran what, which is cheaper.
    std::vector<Session> readSessions(PgConnection& connection) const;
    std::vector<Session> readLastStatements(PgConnection& connection) const;

private:
    Statement sessionsStatement(int serverVersion) const;
    void readSubtransactions(const Answer& traffic, int version, Sample& sample);
    void readHorizon(const Answer& sessions, const std::vector<std::pair<HolderKind, Answer>>& others, Sample& sample);

    /// Returns whether that has changed. It is asked only when something is amiss.
    bool findDeniedFunctions(PgConnection& connection);
    bool countsSubtransactions(int serverVersion) const;

    QString m_cluster;
    QString m_databaseOid;
    /// Functions that the list of sessions has to do without.
    QStringList m_denied;
    RateMeter m_recentIds;
    RateMeter m_recentAccesses;
    RateMeter m_slruAccesses{0s};
    RateMeter m_slruDiskReads{0s};
    /// When each holder was first seen at its present transaction id.
    QHash<QString, Seconds> m_heldSince;
};

} // namespace qs
