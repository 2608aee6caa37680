#pragma once

#include "models/libraries/boringnode/redisstore.h"
#include "models/stores/redis/redislibrary.h"

namespace qs {

/// Finds the jobs of @boringnode/queue in Redis, by scanning each queue's hash of jobs a page at a time.
class BoringnodeJobs : public RedisJobs
{
public:
    BoringnodeJobs(RedisConnection& redis, const Endpoint& endpoint) : m_redis(redis), m_prefix(keyPrefix(endpoint)) {}

    QString table() const override { return m_prefix + "jobs"; }
    QStringList queues(const std::stop_token& stop) override;
    std::vector<FieldPath> arguments() const override { return {{"payload"}}; }
    qint64 jobsIn(const QString& queue) override { return m_redis.command({"HLEN", key(queue, "data")}).integer(); }
    std::vector<JobDetail> page(const QString& queue, QString& cursor) override;
    std::vector<JobDetail> byId(const QString& queue, const QString& id) override;

private:
    QString key(const QString& queue, const char* part) const;
    /// Takes ids, each followed by its job's JSON. A job that is gone is left out.
    std::vector<JobDetail> describe(const QString& queue, const QStringList& idsAndJobs);

    RedisConnection& m_redis;
    QString m_prefix;
};

} // namespace qs
