#include "models/libraries/boringnode/redisstore.h"

#include "models/figures/clock.h"
#include "models/figures/format.h"
#include "models/stores/counts/counted.h"

#include <QRegularExpression>

namespace qs {

QString keyPrefix(const Endpoint& endpoint)
{
    const QString chosen = endpoint.option("prefix");
    return chosen.isNull() ? "boringnode::queue::" : chosen;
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

    std::vector<Answer> answers;
    for (const RedisReply& reply : redis.pipeline(scheduleCommands(prefix, ids)))
        answers.push_back(reply.toAnswer());
    return schedulesFrom(ids, answers);
}

std::vector<QStringList> scheduleCommands(const QString& prefix, const std::set<QString>& ids)
{
    const QString base = prefix + "schedules::";
    std::vector<QStringList> commands;
    for (const QString& id : ids)
        commands.insert(commands.end(),
                        {{"HGETALL", base + id}, {"HGETALL", base + "data::" + id}, {"ZSCORE", base + "due", id}});
    return commands;
}

std::vector<RedisSchedule> schedulesFrom(const std::set<QString>& ids, const std::vector<Answer>& answers)
{
    // A key of another type is no schedule.
    auto nextTexts = [answer = answers.begin()]() mutable {
        const Answer& next = *answer++;
        return next.error ? QStringList() : next.texts();
    };
    std::vector<RedisSchedule> schedules;
    for (const QString& id : ids) {
        RedisSchedule schedule{id};
        // Old and new keys can collide, so a hash counts only if it says that it is this schedule.
        for (bool* found : {&schedule.atOldKey, &schedule.atNewKey}) {
            QMap<QString, QString> fields;
            const QStringList flat = nextTexts();
            for (qsizetype i = 0; i + 1 < flat.size(); i += 2)
                fields[flat[i]] = flat[i + 1];
            *found = fields.contains("id") && fields["id"] == id;
            if (*found)
                schedule.fields = fields;
        }
        schedule.dueScore = nextTexts().value(0);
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

QStringList RedisQueueFinder::nextCommand(const QString& prefix, int keys) const
{
    static const QRegularExpression globSign(R"(([*?\[\]\\]))");
    return {"SCAN",  m_cursor,
            "MATCH", QString(prefix).replace(globSign, R"(\\1)") + "jobs::*",
            "COUNT", QString::number(keys)};
}

void RedisQueueFinder::take(const QStringList& reply, const QString& prefix)
{
    static const QRegularExpression key(
        R"(^jobs::((?:(?!::dedup::).)+)::(?:pending|delayed|active|completed|failed)\z)",
        QRegularExpression::DotMatchesEverythingOption);
    m_cursor = reply.value(0, "0");
    hasSeenAll = hasSeenAll || m_cursor == u"0";
    for (const QString& found : reply.mid(1)) {
        if (const auto match = key.match(found.mid(prefix.size()));
            match.hasMatch() && (names.size() <= queueLimit || names.contains(match.captured(1))))
            m_seenAt[*names.insert(match.captured(1)).first] = steadyNow();
    }
    if (m_cursor != u"0")
        return;
    // A queue that has drained has no keys. It stays for a while instead of flickering.
    const Seconds oldest = std::min<Seconds>(std::exchange(m_passBegan, steadyNow()), steadyNow() - 10min);
    std::erase_if(m_seenAt, [&](const auto& each) { return each.second < oldest && names.erase(each.first) > 0; });
}

} // namespace qs
