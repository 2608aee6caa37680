#include "models/polling/urgency.h"

namespace qs {

static bool needsCloseLook(const QueueStats& queue, const Count& before)
{
    constexpr qint64 manyJobs = 500;
    if (!queue.ready.isKnown())
        return false;
    const qint64 ready = queue.ready.value();
    // Jobs are meant to wait in a paused or dead-letter queue.
    const bool isBehind =
        !queue.paused && !queue.deadLetter &&
        (queue.oldestReady.isKnown() ? queue.oldestReady.value() >= UrgencyTracker::behindAfter : ready >= manyJobs);
    const double noise = queue.ready.margin().value_or(0) + before.margin().value_or(0);
    const bool changesFast =
        before.isKnown() && static_cast<double>(std::abs(ready - before.value())) >= manyJobs + noise;
    // What sets off an incident is best seen in its first seconds.
    const bool fallsBehind = !queue.paused && !queue.deadLetter && queue.oldestReady.ifKnown() >= 5s && ready >= 10 &&
                             before.isKnown() && ready > before.value();
    return isBehind || fallsBehind || changesFast || (queue.ready.quality() == Quality::AtLeast && ready >= manyJobs);
}

void UrgencyTracker::observe(const Sample& sample)
{
    QHash<QueueId, Count> ready;
    QHash<QueueId, qint64> retrying;
    for (const QueueStats& queue : sample.queues) {
        const qint64 retries = retrying[queue.id] = queue.retrying.ifKnown().value_or(0);
        if (needsCloseLook(queue, m_ready.value(queue.id)) ||
            retries >= std::max<qint64>(m_retrying.value(queue.id, retries) * 2, 12))
            m_urgentAt[queue.id.table] = sample.at;
        ready[queue.id] = queue.ready;
    }
    m_ready = ready;
    m_retrying = retrying;
    m_urgentAt.removeIf([&](QHash<QString, Instant>::iterator entry) {
        return std::chrono::abs(sample.at - entry.value()) > staysFor;
    });
}

QSet<QString> UrgencyTracker::urgentTables() const
{
    return {m_urgentAt.keyBegin(), m_urgentAt.keyEnd()};
}

} // namespace qs
