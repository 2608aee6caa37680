#pragma once

#include "models/libraries/boringnode/redisstore.h"
#include "models/stores/counts/pacedcount.h"
#include "models/stores/sourcereader.h"

namespace qs {

/// @boringnode/queue on Redis. No command's cost grows faster than the logarithm of the backlog.
class RedisReader : public SourceReader
{
public:
    explicit RedisReader(Endpoint endpoint) : m_endpoint(std::move(endpoint)), m_prefix(keyPrefix(m_endpoint)) {}

    void prepare(Round& round) override;
    Sample sample(Instant now) override;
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

    Endpoint m_endpoint;
    QString m_prefix;
    /// The server's time, in milliseconds.
    PacedQuery<qint64> m_time{Purpose::Vital};
    PacedQuery<ServerInfo> m_server{Purpose::Vital, 10s};
    RedisQueueFinder m_finder;
    PacedQuery<bool> m_scan{Purpose::Count, 0s, 0.2};
    std::map<QString, Queue> m_queues;
    /// The set of schedules is larger than one step of a scan.
    bool m_hasMoreSchedules = false;
    PacedQuery<QStringList> m_scheduleIds{Purpose::Detail, 2s};
    PacedQuery<BoringnodeState> m_schedules{Purpose::Detail, 2s};
};

} // namespace qs
