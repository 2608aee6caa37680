#include "models/libraries/boringnode/redisupgrade.h"

#include "models/figures/format.h"
#include "models/files/files.h"
#include "models/libraries/boringnode/checklist.h"

#include <QJsonDocument>
#include <QRegularExpression>

namespace qs {

namespace {

QString scheduleScript()
{
    return fileText(":/sql/redis/schedules.lua");
}

bool isInPlace(const RedisSchedule& schedule)
{
    const auto wanted = schedule.wantedScore();
    return !schedule.atOldKey && (wanted ? static_cast<qint64>(schedule.dueScore.toDouble()) == *wanted : true);
}

} // namespace

std::vector<RedisSchedule> BoringnodeRedisUpgrade::schedules()
{
    constexpr int limit = 10'000;
    if (m_redis.command({"SCARD", m_prefix + "schedules::index"}).integer() > limit)
        throw Error("The upgrade takes 10,000 schedules at most.");
    return readRedisSchedules(m_redis, m_prefix, limit + 1);
}

QStringList BoringnodeRedisUpgrade::targets(const ActionRequest&)
{
    return std::ranges::all_of(schedules(), isInPlace) ? QStringList() : QStringList{""};
}

void BoringnodeRedisUpgrade::plan(Plan& plan)
{
    describeBoringnodeUpgrade(plan);
    plan.locks = "One script, during which Redis serves no one else; it takes time in proportion to the schedules. No "
                 "job is touched.";
    const auto all = schedules();
    if (plan.request.undo) {
        const bool backedUp = m_redis.command({"EXISTS", m_prefix + backupKey}).integer() > 0;
        if (!backedUp && layoutOf(all) == BoringnodeState::V08)
            throw Error("There is no backup: Queuescope did not upgrade these schedules.");
        if (!backedUp)
            return;
    } else if (std::all_of(all.begin(), all.end(), isInPlace)) {
        return;
    }
    runScript(plan.request.undo ? "changed" : "check");
    requireStopped(signsOfUse(), plan);
    for (const RedisSchedule& schedule : plan.request.undo ? std::vector<RedisSchedule>() : all) {
        if (schedule.atOldKey)
            plan.preview.push_back(
                {schedule.id, "schedules::" + schedule.id,
                 schedule.atNewKey ? "dropped: the new key has it" : "schedules::data::" + schedule.id});
    }
    plan.steps.push_back({plan.request.undo ? "Restore the keys from the backup"
                                            : "Back up the schedules, move them and build the due index",
                          say("-- EVAL, with the arguments \"%1\" and %2\n%3", m_prefix,
                              plan.request.undo ? "undo" : "upgrade", scheduleScript())});
}

QStringList BoringnodeRedisUpgrade::signsOfUse()
{
    QStringList signs;
    RedisQueueFinder finder;
    for (int step = 0; step < 10'000 && !finder.hasSeenAll; ++step)
        finder.take(m_redis.command(finder.nextCommand(m_prefix, 1000)).toAnswer().texts(), m_prefix);
    const qint64 now = redisNowMs(m_redis);
    for (const QString& queue : finder.names) {
        const QStringList leases =
            m_redis.command({"HSCAN", say("%1jobs::%2::active", m_prefix, queue), "0", "COUNT", "1000"})
                .items.at(1)
                .texts();
        for (qsizetype i = 1; i < leases.size(); i += 2) {
            const QJsonDocument lease = QJsonDocument::fromJson(leases[i].toUtf8());
            if (lease["acquiredAt"].toVariant().toLongLong() > now - freshLeaseMs)
                signs << say("worker %1 holds a fresh lease in %2", lease["workerId"].toString(), queue);
        }
    }
    // The library does its work in scripts and transactions.
    static const QRegularExpression client(
        R"(\baddr=(\S+) .*\bname=(?!queuescope ).*\bidle=(\d+) .*\bdb=(\d+) .*\bcmd=(eval|evalsha|exec|smembers)\b)");
    const QString database = m_connection.server().database;
    for (const auto& match : client.globalMatch(m_redis.pipeline({{"CLIENT", "LIST"}}).front().text)) {
        if (match.captured(2).toInt() < 15 && match.captured(3) == database)
            signs << "the client at " + match.captured(1);
    }
    signs.removeDuplicates();
    return signs;
}

void BoringnodeRedisUpgrade::runScript(const QString& mode)
{
    m_redis.command({"EVAL", scheduleScript(), "0", m_prefix, mode});
}

void BoringnodeRedisUpgrade::run(const Plan& plan, const std::stop_token& cancel, const ProgressSink& sink)
{
    sink({0, 1, plan.steps.front().title});
    if (cancel.stop_requested())
        throw Cancellation();
    runScript(plan.request.undo ? "undo" : "upgrade");
    const auto after = schedules();
    const bool same = std::equal(after.begin(), after.end(), m_before.begin(), m_before.end(),
                                 [](auto& a, auto& b) { return a.fields == b.fields; });
    if (!plan.request.undo && !(same && std::all_of(after.begin(), after.end(), isInPlace)))
        throw Error("The schedules do not read back as they were.");
}

std::vector<Measurement> BoringnodeRedisUpgrade::proof()
{
    const auto after = schedules();
    const auto indexed = [](const std::vector<RedisSchedule>& all) {
        return QString::number(
            std::count_if(all.begin(), all.end(), [](auto& each) { return !each.dueScore.isNull(); }));
    };
    return {{"layout", BoringnodeState{layoutOf(m_before)}.layoutName(), BoringnodeState{layoutOf(after)}.layoutName()},
            {"schedules read", QString::number(m_before.size()), QString::number(after.size())},
            {"schedules in the due index", indexed(m_before), indexed(after)}};
}

} // namespace qs
