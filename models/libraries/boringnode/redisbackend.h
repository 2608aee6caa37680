#pragma once

#include "models/actions/actionbackend.h"
#include "models/libraries/boringnode/redisstore.h"

namespace qs {

/// boringnode's upgrade on Redis: one script, so it is atomic and needs no lock.
class BoringnodeRedisBackend : public ActionBackend
{
public:
    explicit BoringnodeRedisBackend(const Endpoint& endpoint)
        : m_endpoint(endpoint), m_prefix(keyPrefix(endpoint)), m_redis(endpoint)
    {
    }

    ServerInfo server() override { return describeRedis(m_redis, m_endpoint); }
    std::vector<ActionId> candidates() override;
    void plan(Plan& plan) override;
    void takeTurn(const std::stop_token&) override {}
    void measureBefore(const Plan&) override { m_before = schedules(); }
    void run(const Plan& plan, const std::stop_token& cancel, const ProgressSink& sink) override;
    std::vector<Measurement> proof() override;

private:
    std::vector<RedisSchedule> schedules();
    QStringList signsOfUse();
    void runScript(const QString& mode);

    Endpoint m_endpoint;
    QString m_prefix;
    RedisConnection m_redis;
    std::vector<RedisSchedule> m_before;
};

} // namespace qs
