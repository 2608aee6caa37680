#include "models/stores/pacedquery.h"

namespace qs {

QString reasonFor(const SqlError& error)
{
    return error.isCancelled()     ? "the query timed out"
           : error.isLockTimeout() ? "the table is locked"
                                   : error.message();
}

bool Pacer::seemsUnchanged(const Round& round, const Changes& changes)
{
    if (!hasRun() || m_isHurried || !m_failure.isEmpty() || round.now >= m_expiresAt ||
        changes.counters != m_changesAtRun.counters)
        return false;
    if (changes.commits && changes.commits == m_changesAtRun.commits)
        m_trueAt = std::max(m_trueAt, round.now);
    else if (changes.counters)
        m_trueAt = std::max(m_trueAt, round.now - Changes::counterLag);
    else
        return false;
    return true;
}

std::optional<Request> Pacer::requestIfDue(Round& round, const Changes& changes)
{
    // A few figures cover the last half hour, and so drift even in a table that nobody writes to.
    constexpr Seconds longestUnread = 5min;
    if (m_offeredInPoll == round.poll && !(m_isHurried && ranIn(round)))
        return std::nullopt;

    const Seconds waited = round.now - m_ranAt;
    const bool isSecondLook = seemsUnchanged(round, changes);
    if (isSecondLook) {
        const bool isProved = changes.commits && changes.commits == m_changesAtRun.commits;
        if (waited < (isProved ? longestUnread : changes.trustedFor))
            return std::nullopt;
    }
    if (m_cost && !m_isHurried && !wasLocked()) {
        // Polls do not land exactly on the interval, and a near miss must not cost a whole one more.
        const Seconds generously = waited * 1.1;
        // The server logs each error.
        const Seconds afterError = m_failure.isEmpty() || purpose != Purpose::Detail ? 0s : 5s;
        if (generously < std::max(shortestGap, afterError))
            return std::nullopt;
        if (part < 1 && generously < *m_cost / (part * round.share)) {
            round.isRationed = round.isRationed || (purpose == Purpose::Count && !isSecondLook);
            return std::nullopt;
        }
    }

    m_offeredInPoll = round.poll;
    m_offeredAt = round.now;
    m_changesAtOffer = changes;
    m_ranInPoll = -1;
    m_wantedSince = m_wantedSince.value_or(round.now);
    const double weight = changes.isUrgent ? 8 : isSecondLook && changes.trustedFor <= Changes::counterLag ? 4 : 1;
    return Request{isSecondLook && !changes.isUrgent && purpose == Purpose::Count ? Purpose::Detail : purpose, m_cost,
                   (round.now - *m_wantedSince + 1s).count() * weight};
}

void Pacer::noteRun(const Reply& reply, const SqlError* error)
{
    m_cost = reply.cost;
    m_ranInPoll = m_offeredInPoll;
    m_ranAt = m_offeredAt;
    m_changesAtRun = m_changesAtOffer;
    m_wantedSince.reset();
    m_expiresAt = Instant::max();
    m_isHurried = false;
    m_failure = error ? reasonFor(*error) : QString();
    m_failureKind = error ? error->kind() : ErrorKind::Other;
    m_failuresInARow = error ? m_failuresInARow + 1 : 0;
    if (!error)
        m_trueAt = reply.at;
}

} // namespace qs
