#include "models/libraries/boringnode/redisstore.h"

#include "models/sample/format.h"
#include "models/stores/postgres/question.h"

#include <QRegularExpression>

namespace qs {

QString keyPrefix(const Endpoint& endpoint)
{
    const QString chosen = endpoint.option("prefix");
    return chosen.isNull() ? "boringnode::queue::" : chosen;
}

ServerInfo describeRedis(RedisConnection& redis, const Endpoint& endpoint)
{
    const auto info = redis.pipeline({{"INFO", "server"}, {"INFO", "replication"}});
    const QString database = endpoint.database.isEmpty() ? "0" : endpoint.database;
    return {.product = "Redis",
            .version = info[0].text.section("redis_version:", 1).section('\r', 0, 0),
            .database = database,
            .identity = say("%1:%2/%3/%4", endpoint.url.host(), endpoint.url.port(6379), database, keyPrefix(endpoint)),
            .isStandby = info[1].text.contains("role:slave")};
}

qint64 redisNowMs(RedisConnection& redis)
{
    const RedisReply time = redis.command({"TIME"});
    return time.items.at(0).integer() * 1000 + time.items.at(1).integer() / 1000;
}

std::optional<qint64> RedisSchedule::wantedScore() const
{
    bool numeric = false;
    const double next = fields["next_run_at"].toDouble(&numeric);
    return numeric && fields["status"] == u"active" ? std::optional(static_cast<qint64>(next)) : std::nullopt;
}

std::vector<RedisSchedule> readRedisSchedules(RedisConnection& redis, const QString& prefix, int limit)
{
    const QString base = prefix + "schedules::";
    std::set<QString> ids;
    QString cursor = "0";
    do {
        const RedisReply page = redis.command({"SSCAN", base + "index", cursor, "COUNT", "250"});
        cursor = page.items.at(0).text;
        for (const RedisReply& id : page.items.at(1).items)
            ids.insert(id.text);
    } while (cursor != u"0" && std::ssize(ids) < limit);

    std::vector<QStringList> commands;
    for (const QString& id : ids)
        commands.insert(commands.end(),
                        {{"HGETALL", base + id}, {"HGETALL", base + "data::" + id}, {"ZSCORE", base + "due", id}});
    const auto replies = redis.pipeline(commands);
    auto reply = replies.begin();
    std::vector<RedisSchedule> schedules;
    for (const QString& id : ids) {
        RedisSchedule schedule{id};
        // Old and new keys can collide, so a hash counts only if it says that it is this schedule.
        for (bool* found : {&schedule.atOldKey, &schedule.atNewKey}) {
            QMap<QString, QString> fields;
            const QStringList flat = (reply++)->texts();
            for (qsizetype i = 0; i + 1 < flat.size(); i += 2)
                fields[flat[i]] = flat[i + 1];
            *found = fields.contains("id") && fields["id"] == id;
            if (*found)
                schedule.fields = fields;
        }
        schedule.dueScore = reply->isError ? QString() : reply->text;
        ++reply;
        if (schedule.atOldKey || schedule.atNewKey)
            schedules.push_back(schedule);
    }
    return schedules;
}

BoringnodeState::Layout layoutOf(const std::vector<RedisSchedule>& schedules)
{
    const auto any = [&](auto test) { return std::any_of(schedules.begin(), schedules.end(), test); };
    if (!any([](auto& each) { return each.atNewKey; }))
        return schedules.empty() ? BoringnodeState::NoSchedules : BoringnodeState::V07;
    const bool unindexed = any([](auto& each) { return each.wantedScore().has_value(); }) &&
                           !any([](auto& each) { return !each.dueScore.isNull(); });
    return unindexed || any([](auto& each) { return each.atOldKey; }) ? BoringnodeState::HalfWay : BoringnodeState::V08;
}

void RedisQueueFinder::advance(RedisConnection& redis, const QString& prefix, int steps)
{
    static const QRegularExpression globSign(R"(([*?\[\]\\]))");
    static const QRegularExpression key(
        R"(^jobs::((?:(?!::dedup::).)+)::(?:pending|delayed|active|completed|failed)\z)",
        QRegularExpression::DotMatchesEverythingOption);
    const QString pattern = QString(prefix).replace(globSign, R"(\\1)") + "jobs::*";
    for (int step = 0; step < steps; ++step) {
        const RedisReply page = redis.command({"SCAN", m_cursor, "MATCH", pattern, "COUNT", "1000"});
        m_cursor = page.items.at(0).text;
        for (const RedisReply& found : page.items.at(1).items) {
            if (const auto match = key.match(found.text.mid(prefix.size())); match.hasMatch() && names.size() < 2000)
                names.insert(match.captured(1));
        }
        if (m_cursor == u"0") {
            hasSeenAll = true;
            return;
        }
    }
}

void RedisStore::read(Sample& sample)
{
    if (!m_redis)
        m_redis = std::make_unique<RedisConnection>(std::get<Endpoint>(m_route.open()), m_stop);
    const QString prefix = keyPrefix(m_endpoint);
    sample.server = Reading<ServerInfo>::exact(describeRedis(*m_redis, m_endpoint));
    m_finder.advance(*m_redis, prefix, m_finder.hasSeenAll ? 3 : 100);
    if (!m_finder.hasSeenAll)
        sample.blindSpots.push_back({"some queues", "the scan of the keyspace is still under way"});
    const qint64 now = redisNowMs(*m_redis);
    const qint64 since = sinceLastPoll(now);
    const auto state = attempt([&] { return readState(now); });
    if (m_finder.names.empty() && state.valueOr({}).schedules.empty())
        return;
    addTable(prefix + "jobs", state, {}, sample);
    for (const QString& name : m_finder.names.empty() ? std::set<QString>{"default"} : m_finder.names)
        addQueue(count(name, now, since), sample);
}

BoringnodeState RedisStore::readState(qint64 now)
{
    const QString prefix = keyPrefix(m_endpoint);
    const auto schedules = readRedisSchedules(*m_redis, prefix, 500);
    BoringnodeState state{.layout = layoutOf(schedules),
                          .hasBackup = m_redis->command({"EXISTS", prefix + backupKey}).integer() > 0};
    for (const RedisSchedule& each : schedules) {
        Schedule& schedule = state.schedules.emplace_back(Schedule{each.id, each.fields["status"] != u"active"});
        if (const qint64 next = each.fields["next_run_at"].toLongLong(); next > 0)
            schedule.nextRunIn = std::chrono::milliseconds(next - now);
    }
    return state;
}

BoringnodeStore::Counts RedisStore::count(const QString& queue, qint64 now, qint64 since)
{
    const QString table = keyPrefix(m_endpoint) + "jobs";
    const auto key = [&](const char* part) { return say("%1::%2::%3", table, queue, part); };
    const auto text = [](qint64 number) { return QString::number(number); };
    enum { Pending, Due, Delayed, FirstDelayed, Running, Failed, Completed, NewlyFailed };
    const auto replies = m_redis->pipeline({{"ZCARD", key("pending")},
                                            {"ZCOUNT", key("delayed"), "-inf", text(now)},
                                            {"ZCOUNT", key("delayed"), '(' + text(now), "+inf"},
                                            {"ZRANGE", key("delayed"), "0", "0", "WITHSCORES"},
                                            {"HLEN", key("active")},
                                            {"HLEN", key("failed")},
                                            {"ZCOUNT", key("completed::index"), '(' + text(since), text(now)},
                                            {"ZCOUNT", key("failed::index"), '(' + text(since), text(now)}});
    Counts counts{{.id = {"boringnode", table, queue}}};
    if (const auto bad = std::find_if(replies.begin(), replies.end(), [](auto& each) { return each.isError; });
        bad != replies.end()) {
        counts.stats.ready = Count::unavailable(bad->text);
        return counts;
    }

    qint64 first =
        replies[FirstDelayed].items.empty() ? now : std::min(now, replies[FirstDelayed].items.at(1).integer());
    // The oldest job is the first of one of the priorities.
    qint64 floor = 0;
    bool sawAll = replies[Pending].integer() == 0;
    for (int priorities = 0; !sawAll && priorities < 32; ++priorities) {
        const RedisReply head =
            m_redis->command({"ZRANGEBYSCORE", key("pending"), text(floor), "+inf", "WITHSCORES", "LIMIT", "0", "1"});
        sawAll = head.items.empty();
        if (sawAll)
            break;
        const qint64 base = head.items.at(1).integer() / priorityStep * priorityStep;
        first = std::min(first, head.items.at(1).integer() - base);
        counts.arrived +=
            m_redis->command({"ZCOUNT", key("pending"), '(' + text(base + since), text(base + now)}).integer();
        floor = base + priorityStep;
    }
    counts.stats.ready = Count::exact(replies[Pending].integer() + replies[Due].integer());
    counts.stats.scheduled = Count::exact(replies[Delayed].integer());
    counts.stats.running = Count::exact(replies[Running].integer());
    counts.stats.failed = Count::exact(replies[Failed].integer());
    counts.stats.oldestReady = {std::chrono::milliseconds(now - first), sawAll ? Quality::Exact : Quality::AtLeast};
    counts.finished = replies[Completed].integer() + replies[NewlyFailed].integer();
    return counts;
}

} // namespace qs
