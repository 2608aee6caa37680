#pragma once

#include "models/figures/sample.h"
#include "models/stores/pacedquery.h"

namespace qs {

/// Reads who waits for the lock that NOTIFY takes at commit. pg_locks is costly, so it is asked only when a session
/// waits for a lock of that type, or when the role cannot see what sessions wait for.
class NotifyLockReader
{
public:
    void prepare(Round& round, const Sample& server);
    Reading<NotifyLock> lock(std::vector<BlindSpot>& blindSpots) const;

private:
    NotifyLock lockFromReply(const Reply& reply);

    PacedQuery<NotifyLock> m_query{Purpose::Vital};
    /// When the sessions showed that nobody waits; empty if they did not.
    std::optional<Instant> m_freeAt;
    QString m_holdingTransaction;
    Instant m_heldSince;
};

} // namespace qs
