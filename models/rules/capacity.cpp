#include "models/rules/capacity.h"

#include "models/explain/timespent.h"
#include "models/figures/format.h"
#include "models/rules/trend.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace qs {

namespace {

/// A rate is itself the mean of about this long.
constexpr Seconds rateReadingSpan = 10s;
constexpr double enoughRuns = 30;
constexpr size_t fewestLevelCounts = 4;

/// What one queue's series say of the last half minute, or of longer where few jobs start.
struct SlotUse {
    const QueueStats* queue = nullptr;
    /// Jobs have waited for a worker all the while, so its workers go as fast as they can.
    bool isBacklogged = false;
    std::vector<Point> running;
    std::optional<double> busy;
    std::optional<double> arrivals;
    std::optional<double> starts;
    /// In seconds.
    std::optional<double> runTime;
    std::optional<double> ready;
    /// Slots that stay in jobs far longer than those that end, and so say nothing of the others.
    double outlasting = 0;

    bool isTaken() const { return starts > 0; }
    bool isIdle() const { return ready == 0 && arrivals.value_or(0) == 0 && busy.value_or(0) == 0; }
    /// The slots that its arrivals would fill with no pause between two jobs.
    std::optional<double> demand() const
    {
        if (!isBacklogged && busy && (isTaken() || ready == 0))
            return busy;
        return arrivals && runTime ? std::optional(*arrivals * *runTime) : std::nullopt;
    }
};

double meanOfPoints(const std::vector<Point>& points)
{
    const auto add = [](double sum, const Point& point) { return sum + point.high; };
    return std::accumulate(points.begin(), points.end(), 0.0, add) / static_cast<double>(points.size());
}

class SlotMeter
{
public:
    SlotMeter(const History& history, const QueueStats& queue, const Freshness& freshness)
        : m_history(history), m_queue(queue), m_freshness(freshness)
    {
    }

    SlotUse measure() const
    {
        Seconds window = 30s;
        SlotUse use = measureOver(window);
        for (const Seconds longer : {120s, 600s}) {
            const bool hasWork = use.busy > 0 || use.ready > 0;
            if (!hasWork || use.starts.value_or(0) * window.count() >= enoughRuns)
                break;
            SlotUse wider = measureOver(longer);
            // Workers that have just stopped must not be judged by what they did before.
            if (!use.isTaken() && wider.starts.value_or(0) * window.count() >= 5) {
                use.runTime = wider.runTime;
                break;
            }
            use = std::move(wider);
            window = longer;
        }
        return use;
    }

private:
    /// The latest reading speaks for the present even if it is older than that.
    std::vector<Point> since(Metric metric, Instant from) const
    {
        std::vector<Point> points = freshRun(m_history.series(metric, m_queue.id), m_freshness, m_freshness.now - from);
        if (!points.empty())
            points.erase(points.begin(),
                         std::find_if(points.begin(), std::prev(points.end()), [&](auto& p) { return p.at >= from; }));
        return points;
    }

    std::optional<double> rateSince(Metric metric, Instant from) const
    {
        const std::vector<Point> points = since(metric, from + rateReadingSpan);
        if (points.empty())
            return std::nullopt;
        const double mean = meanOfPoints(points);
        return mean == 0 && points.back().quality == Quality::AtLeast ? std::nullopt : std::optional(mean);
    }

    /// Workers that poll leave a few jobs waiting for a moment even when they keep up.
    std::optional<Instant> backlogStart(Instant from) const
    {
        const std::vector<Point> depths = since(Metric::Ready, from);
        const auto first = std::find_if(depths.rbegin(), depths.rend(), [](auto& p) { return p.low <= 0; }).base();
        if (first == depths.end() || m_queue.paused)
            return std::nullopt;
        const double startsSoon = Bounds(m_queue.jobsOut, m_freshness).lowest().value_or(0) * 5;
        const bool waits = Bounds(m_queue.oldestReady, m_freshness).provesAtLeast(5s) ||
                           (startsSoon > 0 && depths.back().low >= std::max(startsSoon, 20.0));
        return waits ? std::optional(first->at) : std::nullopt;
    }

    SlotUse measureOver(Seconds window) const
    {
        const auto backlog = backlogStart(m_freshness.now - window);
        const Instant from = backlog.value_or(m_freshness.now - window);
        SlotUse use{&m_queue, backlog.has_value(), since(Metric::Running, from)};
        use.ready = Bounds(m_queue.ready, m_freshness).figure();
        use.starts = rateSince(Metric::JobsOut, from);
        use.arrivals = rateSince(Metric::JobsIn, from);
        if (backlog && use.starts)
            takeArrivalsFromDepth(use, m_freshness.now - from);
        measureRuns(use, window);
        return use;
    }

    /// The depth also shows retries and scheduled jobs, and lets one burst be left out.
    void takeArrivalsFromDepth(SlotUse& use, Seconds window) const
    {
        const auto trend = window < rateReadingSpan ? std::nullopt
                                                    : trendOf(m_history.series(Metric::Ready, m_queue.id), m_freshness,
                                                              window - m_freshness.interval, m_queue.ready.margin());
        if (trend && trend->exceedsError)
            use.arrivals =
                std::max(use.starts.value_or(0) + trend->perSecondSinceBurst.value_or(trend->perSecond), 0.0);
    }

    void measureRuns(SlotUse& use, Seconds window) const
    {
        std::erase_if(use.running, [](const Point& point) { return point.quality == Quality::AtLeast; });
        // A job that a dead worker left behind is in no slot.
        const auto stuck = static_cast<float>(Bounds(m_queue.stuck, m_freshness).lowest().value_or(0));
        for (Point& point : use.running)
            point.high = std::max(point.high - stuck, 0.0F);
        if (!use.running.empty())
            use.busy = meanOfPoints(use.running);

        const QueueActivity dated =
            m_freshness.isOld(m_queue.activity.readAt()) ? QueueActivity() : m_queue.activity.valueOr({});
        const double starts = use.starts.value_or(0);
        // Short jobs are seldom caught running, so their own dates say more.
        if (dated.runTime && starts > 0 &&
            (!use.busy || starts * window.count() >= enoughRuns || *dated.runTime < 5s)) {
            const double least = use.running.size() < 2 ? 0 : std::ranges::min(use.running, {}, &Point::high).high;
            use.busy = std::max(starts * dated.runTime->count(), least);
            use.outlasting = std::max(least - starts * dated.runTime->count() * 1.5, 0.0);
        }
        if (use.busy > 0 && starts > 0)
            use.runTime = use.busy.value_or(0) / starts;
        else if (const auto earlier = dated.runTime ? dated.runTime : dated.earlierRunTime)
            use.runTime = earlier->count();
    }

    const History& m_history;
    const QueueStats& m_queue;
    Freshness m_freshness;
};

using SlotUses = std::vector<const SlotUse*>;

/// The number of running jobs, if it is level. Slots that pause between jobs give none.
std::optional<qint64> plateauOf(const SlotUses& uses)
{
    const auto length = [](const SlotUse* use) { return use->running.size(); };
    const std::vector<Point>& longest = (*std::ranges::max_element(uses, {}, length))->running;
    std::vector<double> counts(longest.size());
    double busy = 0;
    for (const SlotUse* use : uses) {
        // A table's queues are counted together, so their latest readings line up.
        std::transform(use->running.rbegin(), use->running.rend(), counts.rbegin(), counts.rbegin(),
                       [](const Point& point, double sum) { return sum + point.high; });
        busy += use->busy.value_or(0) - use->outlasting;
    }
    size_t counted = counts.size();
    for (const SlotUse* use : uses)
        counted = use->isBacklogged ? std::min(counted, length(use)) : counted;
    if (counted < fewestLevelCounts)
        return std::nullopt;
    counts.erase(counts.begin(), counts.end() - static_cast<std::ptrdiff_t>(counted));
    std::ranges::sort(counts);
    const double top = counts[counts.size() * 9 / 10];
    const bool isLevel = top >= 1 && counts[counts.size() * 3 / 10] >= top * 0.85 && busy >= top * 0.7;
    return isLevel ? std::optional(qRound64(top)) : std::nullopt;
}

/// The slots that a table's live workers have registered, summed by their list of queues.
class SlotRegistry
{
public:
    explicit SlotRegistry(const TableStats* table)
    {
        std::map<QString, int> sizes;
        for (const Consumer& worker : table ? table->consumers.valueOr({}) : std::vector<Consumer>()) {
            for (const SlotPool& pool : worker.heartbeatMissed ? std::vector<SlotPool>() : worker.pools)
                sizes[pool.queues] += pool.size;
        }
        for (const auto& [queues, size] : sizes) {
            // Thousands of queues may each have a pool of their own.
            const bool isOneName = !queues.contains(',') && !queues.contains('*') && !queues.startsWith('-');
            if (isOneName && SlotPool{queues}.serves(queues))
                m_ofOneQueue[queues] = size;
            else
                m_others.push_back({queues, size});
        }
    }

    std::map<QString, int> poolsOf(const QString& queue) const
    {
        std::map<QString, int> pools;
        if (m_ofOneQueue.contains(queue))
            pools[queue] = m_ofOneQueue[queue];
        for (const SlotPool& pool : m_others) {
            if (pool.serves(queue))
                pools[pool.queues] = pool.size;
        }
        return pools;
    }

private:
    QHash<QString, int> m_ofOneQueue;
    std::vector<SlotPool> m_others;
};

/// Queues that the same slots serve.
struct SlotGroup {
    SlotUses uses;
    Count slotCount;
};

bool anyIsBacklogged(const SlotUses& uses)
{
    return std::ranges::any_of(uses, &SlotUse::isBacklogged);
}

Count unknownSlots(const SlotUse& use)
{
    if (!use.busy)
        return Count::unavailable(use.queue->running.isKnown() ? "its running jobs were not counted lately"
                                                               : use.queue->running.reason());
    if (!use.isBacklogged)
        return Count::unavailable("not registered; seen only while jobs wait");
    return Count::unavailable(use.running.size() < fewestLevelCounts ? "it takes a few more polls"
                              : use.busy == 0                        ? "no job is running"
                                                                     : "the number of running jobs is not level");
}

std::vector<SlotGroup> groupBySlots(const std::vector<SlotUse>& ofTable, const TableStats* table, Instant now)
{
    const SlotRegistry registry(table);
    std::map<std::map<QString, int>, SlotUses> byPools;
    for (const SlotUse& use : ofTable)
        byPools[registry.poolsOf(use.queue->id.name)].push_back(&use);

    std::vector<SlotGroup> groups;
    SlotUses rest;
    for (const auto& [pools, uses] : byPools) {
        const auto add = [](qint64 sum, const auto& pool) { return sum + pool.second; };
        if (!pools.empty()) {
            groups.push_back(
                {uses, {std::accumulate(pools.begin(), pools.end(), qint64(0), add), Quality::Exact, now}});
            continue;
        }
        for (const SlotUse* use : uses) {
            if (const auto level = use->isBacklogged ? plateauOf({use}) : std::nullopt)
                groups.push_back({{use}, {*level, Quality::Estimate, now}});
            else if (use->isIdle())
                groups.push_back({{use}, unknownSlots(*use)});
            else
                rest.push_back(use);
        }
    }
    // Queues whose counts are level only in their sum take turns in the same slots.
    if (const auto level = rest.size() > 1 && anyIsBacklogged(rest) ? plateauOf(rest) : std::nullopt) {
        groups.push_back({rest, {*level, Quality::Estimate, now}});
        return groups;
    }
    for (const SlotUse* use : rest)
        groups.push_back({{use}, unknownSlots(*use)});
    return groups;
}

/// A clause if much of the time of a table's workers goes on waiting for locks.
QString lockWaitOf(const History& history, const QueueId& queue)
{
    double share = 0;
    for (const TimeSpent& each : workerTimeOf({history, queue, std::nullopt}).statements) {
        const bool waits = each.work.wait.startsWith("Lock:") || !each.work.blocker.isEmpty();
        // An entry without a statement sums up others.
        share += waits && !each.work.statement.isEmpty() ? each.share : 0;
    }
    return share < 0.25 ? QString()
                        : say("%1 of the workers' time is spent waiting for a lock, so more of them may only wait too",
                              formatShare(std::min(share, 1.0)));
}

/// A clause if its jobs wait for something other than a slot.
QString obstacleOf(const SlotUse& use, const QString& lockWait)
{
    const QueueStats& queue = *use.queue;
    if (queue.paused)
        return "the queue is paused";
    if (!use.isBacklogged)
        return {};
    if (!queue.heldKeys.empty() &&
        (queue.heldKeys.front().holdsAll || use.ready < static_cast<double>(queue.heldKeys.front().held) * 2))
        return "most of its jobs wait for another job with their key, so more workers would not take them";
    if (use.starts == 0 && use.busy > 0 && use.runTime.value_or(0) < 30)
        return "its workers are inside jobs, and have started none lately";
    return lockWait;
}

Reading<Workload> workloadOf(const SlotGroup& group, std::optional<double> busyShare, Instant now)
{
    Workload load{.isLowerBound = !busyShare};
    const SlotUse& first = *group.uses.front();
    if (!group.slotCount.isKnown() && first.isBacklogged && first.isTaken() && first.arrivals && first.ready) {
        const double starts = first.starts.value_or(1);
        return {{Workload::PresentWorkers, *first.arrivals / starts, Seconds(*first.ready / starts)},
                Quality::Estimate,
                now};
    }
    for (const SlotUse* use : group.uses) {
        if (use->isIdle() || use->queue->paused || (use->queue->deadLetter && !use->isTaken() && group.uses.size() > 1))
            continue;
        const auto demand = use->demand();
        if (!use->ready)
            return Reading<Workload>::unavailable(say("the depth of %1 is not known", use->queue->id.name));
        if (!demand || (*use->ready > 0 && !use->runTime))
            return Reading<Workload>::unavailable(say(use->runTime ? "the arrivals of %1 are not known yet"
                                                                   : "it is not known how long a job of %1 takes",
                                                      use->queue->id.name));
        load.arriving += *demand / busyShare.value_or(1);
        load.waiting += Seconds(*use->ready * use->runTime.value_or(0) / busyShare.value_or(1));
    }
    return {load, Quality::Estimate, now};
}

/// Of the slots' time, the share that is spent inside jobs while others wait. The rest goes on polling and fetching.
std::optional<double> busyShareOf(const SlotGroup& group)
{
    double busy = 0;
    bool isFlatOut = false;
    for (const SlotUse* use : group.uses) {
        busy += use->busy.value_or(0);
        isFlatOut = isFlatOut || (use->isBacklogged && use->isTaken());
    }
    if (!isFlatOut || busy <= 0 || !(group.slotCount.ifKnown() > 0))
        return std::nullopt;
    return std::min(busy / static_cast<double>(group.slotCount.value()), 1.0);
}

Capacity capacityIn(const SlotGroup& group, const SlotUse& use, std::optional<double> busyShare, Instant now)
{
    using Mean = Reading<double>;
    Capacity capacity{.slotCount = group.slotCount, .sharedWith = std::ssize(group.uses) - 1};
    const Count& running = use.queue->running;
    capacity.busySlots = use.busy            ? Mean(*use.busy, Quality::Estimate, now)
                         : running.isKnown() ? Mean::unavailable("its running jobs were not counted lately")
                                             : Mean::unavailable(running.reason());
    if (const auto demand = use.demand())
        capacity.slotsNeeded = {*demand / busyShare.value_or(1), busyShare ? Quality::Estimate : Quality::AtLeast, now};
    else
        capacity.slotsNeeded =
            Mean::unavailable(use.runTime ? "its arrivals are not known yet" : "it is not known how long a job takes");
    if (use.runTime)
        capacity.runTime = Seconds(*use.runTime);
    if (busyShare)
        capacity.idleShare = 1 - *busyShare;
    return capacity;
}

} // namespace

std::optional<Seconds> Workload::timeToClear(double units) const
{
    return units > arriving ? std::optional(waiting / (units - arriving)) : std::nullopt;
}

std::vector<Capacity> capacitiesOf(const History& history, Seconds interval)
{
    const Sample& sample = history.latest();
    std::map<QString, std::vector<SlotUse>> byTable;
    for (const QueueStats& queue : sample.queues)
        byTable[queue.id.table].push_back(SlotMeter(history, queue, {sample.at, interval}).measure());

    std::vector<Capacity> capacities(sample.queues.size());
    for (const auto& [table, uses] : byTable) {
        const QString lockWait =
            std::ranges::any_of(uses, &SlotUse::isBacklogged) ? lockWaitOf(history, uses.front().queue->id) : QString();
        for (const SlotGroup& group : groupBySlots(uses, sample.table(table), sample.at)) {
            const auto busyShare = busyShareOf(group);
            const Reading<Workload> workload = workloadOf(group, busyShare, sample.at);
            for (const SlotUse* use : group.uses) {
                Capacity& capacity = capacities[static_cast<size_t>(use->queue - sample.queues.data())];
                capacity = capacityIn(group, *use, busyShare, sample.at);
                const QString obstacle = obstacleOf(*use, lockWait);
                capacity.isHeldUp = !obstacle.isEmpty();
                capacity.workload = capacity.isHeldUp ? Reading<Workload>::unavailable(obstacle) : workload;
                if (capacity.isHeldUp && !use->queue->paused)
                    capacity.slotsNeeded = Reading<double>::unavailable(obstacle);
            }
        }
    }
    return capacities;
}

} // namespace qs
