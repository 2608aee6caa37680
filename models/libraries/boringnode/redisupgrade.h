#pragma once

#include "models/libraries/boringnode/redisstore.h"
#include "models/stores/redis/redisserver.h"

namespace qs {

/// boringnode's upgrade on Redis: one script, so it is atomic and needs no lock.
class BoringnodeRedisUpgrade : public Task
{
public:
    explicit BoringnodeRedisUpgrade(RedisActionConnection& connection)
        : m_connection(connection), m_prefix(keyPrefix(connection.endpoint)), m_redis(connection.redis)
    {
    }

    QStringList targets(const ActionRequest&) override;
    void plan(Plan& plan) override;
    void measureBefore(const Plan&) override { m_before = schedules(); }
    void run(const Plan& plan, const std::stop_token& cancel, const ProgressSink& sink) override;
    std::vector<Measurement> proof() override;

private:
    std::vector<RedisSchedule> schedules();
    QStringList signsOfUse();
    void runScript(const QString& mode);

    RedisActionConnection& m_connection;
    QString m_prefix;
    RedisConnection& m_redis;
    std::vector<RedisSchedule> m_before;
};

} // namespace qs
