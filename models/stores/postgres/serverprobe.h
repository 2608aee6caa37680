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

private:
    void readSubtransactions(const Answer& traffic, int version, Sample& sample);
    void readHorizon(const Answer& sessions, const std::vector<std::pair<HolderKind, Answer>>& others, Sample& sample);

    QString m_cluster;
    RateMeter m_recentIds;
    RateMeter m_recentAccesses;
    RateMeter m_slruAccesses{0s};
    RateMeter m_slruDiskReads{0s};
    /// When each holder was first seen at its present transaction id.
    QHash<QString, Seconds> m_heldSince;
};

Statement sessionsStatement(int serverVersion);
std::vector<Session> sessionsFromRows(const PgRows& rows);

} // namespace qs
