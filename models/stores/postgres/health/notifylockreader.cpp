#include "models/stores/postgres/health/notifylockreader.h"

#include "models/text/sqltext.h"

namespace qs {

void NotifyLockReader::prepare(Round& round, const Sample& server)
{
    const auto& sessions = server.health().sessions;
    const auto waits = [](const Session& session) { return session.waitEvent == u"Lock: object"; };
    const bool hasSuspect = sessions.isKnown() && std::any_of(sessions->begin(), sessions->end(), waits);
    m_freeAt.reset();
    if (!hasSuspect && sessions.isKnown() && server.server.isKnown() && server.server->seesAllSessions) {
        m_freeAt = sessions.readAt();
        m_query.forget();
        return;
    }
    m_query.purpose = hasSuspect ? Purpose::Vital : Purpose::Detail;
    m_query.part = hasSuspect ? 1 : 0.02;
    m_query.offer(round, {}, [this] {
        return Query<NotifyLock>{{{{sqlFile("postgres/notify_lock")}}},
                                 [this](const Reply& reply) { return lockFromReply(reply); }};
    });
}

NotifyLock NotifyLockReader::lockFromReply(const Reply& reply)
{
    NotifyLock lock;
    for (const DbRow& row : reply.rows()) {
        if (!row.flag("granted")) {
            lock.waiters.push_back(row.smallInteger("pid"));
            continue;
        }
        const QString transaction = row.text("virtualtransaction");
        if (std::exchange(m_holdingTransaction, transaction) != transaction)
            m_heldSince = reply.at;
        lock.holder = row.smallInteger("pid");
        lock.heldFor = reply.at - m_heldSince;
    }
    return lock;
}

Reading<NotifyLock> NotifyLockReader::lock(std::vector<BlindSpot>& blindSpots) const
{
    if (m_freeAt)
        return {{}, Quality::Exact, *m_freeAt};
    if (!m_query.failure().isEmpty())
        blindSpots.push_back({"who waits for NOTIFY's lock", m_query.failure()});
    return m_query.current();
}

} // namespace qs
