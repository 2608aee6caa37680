#pragma once

#include "models/figures/boringnodestate.h"
#include "models/figures/serverstats.h"
#include "models/stores/redis/redisconnection.h"

#include <QMap>

#include <set>

namespace qs {

/// Where an upgrade keeps 0.7's schedules, under the prefix; schedules.lua writes it.
constexpr auto backupKey = "queuescope::07";

/// A pending job's score is its priority times this, plus when it was queued.
constexpr qint64 priorityStep = 10'000'000'000'000;

/// The connection's key prefix; boringnode's default unless the URL has its own.
QString keyPrefix(const Endpoint& endpoint);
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

std::vector<QStringList> scheduleCommands(const QString& prefix, const std::set<QString>& ids);
std::vector<RedisSchedule> schedulesFrom(const std::set<QString>& ids, const std::vector<Answer>& answers);
std::vector<RedisSchedule> readRedisSchedules(RedisConnection& redis, const QString& prefix, int limit);
BoringnodeState::Layout layoutOf(const std::vector<RedisSchedule>& schedules);

/// Finds queue names by SCAN, a bounded stretch of the keyspace at a time.
class RedisQueueFinder
{
public:
    QStringList nextCommand(const QString& prefix, int keys) const;
    /// The reply's cursor, and then its keys.
    void take(const QStringList& reply, const QString& prefix);

    /// At most one more than are counted.
    std::set<QString> names;
    bool hasSeenAll = false;

private:
    QString m_cursor = "0";
    /// By the steady clock.
    std::map<QString, Seconds> m_seenAt;
    Seconds m_passBegan{};
};

} // namespace qs
