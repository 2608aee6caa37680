#pragma once

#include "models/libraries/boringnode/redisstore.h"
#include "models/stores/counts/pacedcount.h"
#include "models/stores/redis/redislibrary.h"

namespace qs {

/// @boringnode/queue on Redis. No command's cost grows faster than the logarithm of the backlog.
class BoringnodeQueues : public RedisQueues
{
public:
    explicit BoringnodeQueues(const Endpoint& endpoint) : m_prefix(keyPrefix(endpoint)) {}

    void prepare(Round& round, std::optional<qint64> nowMs) override;
    void complete(Sample& sample, Instant now) override;
    bool isStarting() const override;

private:
    struct Queue {
        PacedCount count{Purpose::Count};
        /// The lowest score of each priority to look at; the oldest job is the first of one of them.
        std::set<qint64> floors{0};
        bool hasNewFloors = false;
    };

    void prepareScan(Round& round);
    void prepareSchedules(Round& round, qint64 nowMs);
    Query<Counted> countQuery(const QString& name, Queue& queue, qint64 nowMs, double since) const;

    QString m_prefix;
    RedisQueueFinder m_finder;
    PacedQuery<bool> m_scan{Purpose::Count, 0s, 0.2};
    std::map<QString, Queue> m_queues;
    /// The set of schedules is larger than one step of a scan.
    bool m_hasMoreSchedules = false;
    PacedQuery<QStringList> m_scheduleIds{Purpose::Detail, 2s};
    PacedQuery<BoringnodeState> m_schedules{Purpose::Detail, 2s};
};

} // namespace qs
