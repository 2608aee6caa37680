#pragma once

#include "models/db/redisconnection.h"
#include "models/libraries/boringnode/boringnodestore.h"

#include <QMap>

#include <set>

namespace qs {

/// Where an upgrade keeps 0.7's schedules, under the prefix; schedules.lua writes it.
constexpr auto backupKey = "queuescope::07";

/// The connection's key prefix; boringnode's default unless the URL has its own.
QString keyPrefix(const Endpoint& endpoint);
ServerInfo describeRedis(RedisConnection& redis, const Endpoint& endpoint);
qint64 redisNowMs(RedisConnection& redis);

struct RedisSchedule {
    QString id;
    QMap<QString, QString> fields;
    bool atOldKey = false;
    bool atNewKey = false;
    /// Its score in 0.8's due index; null if it is not there.
    QString dueScore;

    /// The score that it should have there.
    std::optional<qint64> wantedScore() const;
};

std::vector<RedisSchedule> readRedisSchedules(RedisConnection& redis, const QString& prefix, int limit);
BoringnodeState::Layout layoutOf(const std::vector<RedisSchedule>& schedules);

/// Finds queue names by SCAN, a bounded stretch of the keyspace at a time.
class RedisQueueFinder
{
public:
    void advance(RedisConnection& redis, const QString& prefix, int steps);

    std::set<QString> names;
    bool hasSeenAll = false;

private:
    QString m_cursor = "0";
};

/// @boringnode/queue on Redis. No command's cost grows faster than the logarithm of the backlog.
class RedisStore : public BoringnodeStore
{
public:
    RedisStore(Route route, std::stop_token stop) : BoringnodeStore(std::move(route), std::move(stop)) {}

private:
    void read(Sample& sample) override;
    void disconnect() override { m_redis.reset(); }
    BoringnodeState readState(qint64 now);
    Counts count(const QString& queue, qint64 now, qint64 since);

    std::unique_ptr<RedisConnection> m_redis;
    RedisQueueFinder m_finder;
};

} // namespace qs
