#include "models/libraries/boringnode/redisqueues.h"

#include "models/figures/format.h"
#include "models/libraries/boringnode/schedulereader.h"
#include "models/stores/counts/worstqueues.h"
#include "models/stores/sql/readers/sidetables.h"

namespace qs {

namespace {

constexpr size_t mostPriorities = 32;
constexpr int mostRedisSchedules = 5000;

enum RedisCount { Pending, Due, CameDue, Delayed, FirstDelayed, Active, FailedJobs, Completed, NewlyFailed, FirstHead };

qint64 numberIn(const Answer& answer, qsizetype place = 0)
{
    return static_cast<qint64>(answer.texts().value(place).toDouble());
}

} // namespace

void BoringnodeQueues::prepare(Round& round, std::optional<qint64> nowMs)
{
    prepareScan(round);
    if (!nowMs)
        return;
    const qint64 now = *nowMs;
    prepareSchedules(round, now);
    for (const QString& name : m_finder.names.empty() ? std::set<QString>{"default"} : m_finder.names) {
        Queue& queue = m_queues[name];
        // A priority was found that has not been looked at.
        if (std::exchange(queue.hasNewFloors, false))
            queue.count.hurry();
        queue.count.offerCount(round, {},
                               [this, name, &queue, now](double since) { return countQuery(name, queue, now, since); });
    }
}

void BoringnodeQueues::prepareScan(Round& round)
{
    // Until it has been through the keyspace once, it takes a step in every round trip.
    if (!m_finder.hasSeenAll && m_scan.failure().isEmpty())
        m_scan.hurry();
    m_scan.offer(round, {}, [this] {
        return Query<bool>{batchOf({m_finder.nextCommand(m_prefix, m_finder.hasSeenAll ? 3000 : 10'000)}),
                           [this](const Reply& reply) {
                               m_finder.take(reply.answers.front().texts(), m_prefix);
                               return true;
                           }};
    });
}

void BoringnodeQueues::prepareSchedules(Round& round, qint64 nowMs)
{
    const size_t before = round.requests.size();
    m_scheduleIds.offer(round, {}, [this] {
        return Query<QStringList>{
            batchOf({{"SSCAN", m_prefix + "schedules::index", "0", "COUNT", QString::number(mostRedisSchedules)}}),
            [this](const Reply& reply) {
                const QStringList cursorAndIds = reply.answers.front().texts();
                m_hasMoreSchedules = cursorAndIds.value(0, "0") != u"0";
                return cursorAndIds.mid(1);
            }};
    });
    if (round.requests.size() > before || !m_scheduleIds.answer().isKnown())
        return;
    m_schedules.offer(round, {}, [this, nowMs] {
        const std::set<QString> ids(m_scheduleIds.answer()->begin(), m_scheduleIds.answer()->end());
        std::vector<QStringList> commands = scheduleCommands(m_prefix, ids);
        commands.push_back({"EXISTS", m_prefix + backupKey});
        return Query<BoringnodeState>{
            batchOf(commands), [ids, nowMs](const Reply& reply) {
                const auto schedules = schedulesFrom(ids, reply.answers);
                BoringnodeState state{.layout = layoutOf(schedules), .hasBackup = numberIn(reply.answers.back()) > 0};
                for (const RedisSchedule& each : schedules) {
                    Schedule& schedule =
                        state.schedules.emplace_back(Schedule{each.id, each.fields["status"] != u"active"});
                    if (const qint64 next = each.fields["next_run_at"].toLongLong(); next > 0)
                        schedule.nextRunIn = std::chrono::milliseconds(next - nowMs);
                }
                return state;
            }};
    });
}

Query<Counted> BoringnodeQueues::countQuery(const QString& name, Queue& queue, qint64 nowMs, double since) const
{
    const auto key = [&](const char* part) { return say("%1jobs::%2::%3", m_prefix, name, part); };
    const auto text = [](qint64 number) { return QString::number(number); };
    const qint64 sinceMs = std::min<qint64>(std::llround(since * 1000), nowMs);
    std::vector<QStringList> commands{{"ZCARD", key("pending")},
                                      {"ZCOUNT", key("delayed"), "-inf", text(nowMs)},
                                      {"ZCOUNT", key("delayed"), '(' + text(sinceMs), text(nowMs)},
                                      {"ZCOUNT", key("delayed"), '(' + text(nowMs), "+inf"},
                                      {"ZRANGE", key("delayed"), "0", "0", "WITHSCORES"},
                                      {"HLEN", key("active")},
                                      {"HLEN", key("failed")},
                                      {"ZCOUNT", key("completed::index"), '(' + text(sinceMs), "+inf"},
                                      {"ZCOUNT", key("failed::index"), '(' + text(sinceMs), "+inf"}};
    for (const qint64 floor : queue.floors) {
        commands.push_back({"ZRANGEBYSCORE", key("pending"), text(floor), "+inf", "WITHSCORES", "LIMIT", "0", "1"});
        commands.push_back({"ZCOUNT", key("pending"), '(' + text(floor + sinceMs), '(' + text(floor + priorityStep)});
    }

    return {batchOf(commands), [name, &queue, nowMs](const Reply& reply) {
                const auto number = [&](size_t place) { return numberIn(reply.answers[place]); };
                const auto count = [&](qint64 jobs) { return Count(jobs, Quality::Exact, reply.at); };
                qint64 first = reply.rows(FirstDelayed).empty()
                                   ? nowMs
                                   : std::min(nowMs, numberIn(reply.answers[FirstDelayed], 1));
                Counted counted{.cameDue = {{name, number(CameDue)}},
                                .finished = {{name, number(Completed) + number(NewlyFailed)}}};

                const std::set<qint64> asked = queue.floors;
                for (size_t place = FirstHead; place < reply.answers.size(); place += 2) {
                    counted.cameDue[name] += number(place + 1);
                    if (reply.rows(place).empty())
                        continue;
                    const qint64 score = numberIn(reply.answers[place], 1);
                    const qint64 floor = score / priorityStep * priorityStep;
                    first = std::min(first, score - floor);
                    queue.floors.insert({floor, floor + priorityStep});
                }
                const bool sawAll = queue.floors == asked;
                if (queue.floors.size() > 2 * mostPriorities)
                    queue.floors = asked;
                queue.hasNewFloors = queue.floors != asked;
                counted.queues[name] = {.ready = count(number(Pending) + number(Due)),
                                        .scheduled = count(number(Delayed)),
                                        .running = count(number(Active)),
                                        .failed = count(number(FailedJobs)),
                                        .oldestReady = {std::chrono::milliseconds(nowMs - first),
                                                        sawAll ? Quality::Exact : Quality::AtLeast, reply.at}};
                return counted;
            }};
}

bool BoringnodeQueues::isStarting() const
{
    return (!m_finder.hasSeenAll && m_scan.failure().isEmpty()) || !m_scheduleIds.hasRun();
}

void BoringnodeQueues::complete(Sample& sample, Instant now)
{
    if (!m_finder.hasSeenAll)
        sample.blindSpots.push_back({.what = "some queues",
                                     .why = m_scan.failure().isEmpty() ? notReadReason.toString() : m_scan.failure(),
                                     .prevents = "backlog-age"});
    if (m_hasMoreSchedules)
        sample.blindSpots.push_back({.what = "some schedules",
                                     .why = say("only about %1 are read", formatCount(mostRedisSchedules)),
                                     .prevents = "schedule-overdue"});
    const Reading<BoringnodeState>& state = m_scheduleIds.failure().isEmpty()
                                                ? m_schedules.answer()
                                                : Reading<BoringnodeState>::unavailable(m_scheduleIds.failure());
    if (m_finder.names.empty() && (!state.isKnown() || state->schedules.empty()))
        return;

    TableStats& table = sample.tables.emplace_back(statsWithoutCounters("boringnode", m_prefix + "jobs"));
    table.schema = Reading<SchemaState>::exact({});
    table.periodicTasks = decltype(table.periodicTasks)::exact({});
    addSchedules(state, table, sample.blindSpots);
    std::erase_if(m_queues,
                  [&](const auto& each) { return !m_finder.names.empty() && !m_finder.names.contains(each.first); });
    std::vector<QueueStats> queues;
    for (const auto& [name, each] : m_queues) {
        QueueStats& queue = queues.emplace_back(each.count.figures(now).of(name));
        queue.id = {"boringnode", table.name, name};
        queue.fetch = Reading<FetchCost>::notApplicable("it is not measured on Redis");
        queue.attempts = Reading<Attempts>::notApplicable("attempts are not read on Redis");
        if (!queue.ready.isKnown())
            queue.ready = Count::unavailable(each.count.answer().reason());
        if (!queue.jobsIn.isKnown())
            queue.jobsIn = queue.jobsOut = Rate::unavailable("needs a second poll");
    }
    if (m_finder.names.size() > queueLimit)
        sample.blindSpots.push_back(uncountedQueuesOf(table.name));
    keepWorstQueues(queues, table.name, sample.blindSpots);
    std::ranges::move(queues, std::back_inserter(sample.queues));
}

} // namespace qs
