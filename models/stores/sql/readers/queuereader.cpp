#include "models/stores/sql/readers/queuereader.h"

#include "models/figures/format.h"
#include "models/stores/counts/worstqueues.h"

namespace qs {

namespace {

/// The library's own count, as old as its last monitoring pass.
Count cachedCount(const DbRow& row, const char* column, Instant readAt)
{
    const auto value = row.maybeInteger(column);
    const auto ago = row.seconds("counted_ago");
    return value && ago && *ago < 5min ? Count(*value, Quality::Estimate, readAt - *ago) : Count();
}

/// The table's counters settle what the jobs themselves leave open.
void settleRates(std::vector<QueueStats>& queues, Rate QueueStats::*rate, const Rate& ofTable, bool isOnlyQueue,
                 Instant now)
{
    double accounted = 0;
    for (QueueStats& queue : queues) {
        Rate& own = queue.*rate;
        if (own.isKnown() && now - own.readAt() > 1min)
            own = {};
        accounted += own.isKnown() ? own.value() : 0;
    }
    for (QueueStats& queue : queues) {
        Rate& own = queue.*rate;
        if (own.quality() == Quality::Estimate)
            continue;
        const bool explainsCounters = ofTable.isKnown() && accounted >= ofTable.value() * 0.8;
        if (own.isKnown() && explainsCounters)
            own = {own.value(), Quality::Estimate, own.readAt()};
        else if (ofTable.isKnown() && (isOnlyQueue || ofTable.value() == 0))
            own = ofTable;
        else if (!own.isKnown())
            own = Rate::unavailable(ofTable.isKnown() ? "only the whole table's rate is known" : "needs a second poll");
    }
}

void explainUnknowns(QueueStats& queue, const QueueTable& table, const QString& why)
{
    const JobColumns& jobs = table.layout.jobs;
    const bool undated = queue.ready.isExact() || !jobs.dueAt;
    for (Count* count : {&queue.ready, &queue.scheduled, &queue.running, &queue.failed}) {
        if (!count->isKnown())
            *count = Count::unavailable(why);
    }
    if (!queue.oldestReady.isKnown())
        queue.oldestReady = Age::unavailable(undated ? "its rows do not say when they came due" : why);
    if (!jobs.running)
        queue.running = Count::notApplicable("the table does not mark running jobs");
    if (!jobs.failed)
        queue.failed = Count::notApplicable("the table does not keep failed jobs");
    if (table.whyNoRunning.isEmpty())
        return;
    // The running jobs are then among the ready ones.
    queue.running = Count::unavailable(table.whyNoRunning);
    if (queue.ready.isExact() && queue.ready.value() > 0)
        queue.ready = {queue.ready.value(), Quality::Estimate, queue.ready.readAt()};
}

void addBlindSpotsOf(const QueueTable& table, const TableStats& stats, std::vector<BlindSpot>& blindSpots)
{
    // What needs a table that the role may not read has been taken out of the layout.
    const JobColumns& jobs = table.layout.jobs;
    const bool missesStuckJobs = !table.whyNoRunning.isEmpty() || (jobs.running && !jobs.stuckAt);
    if (!stats.error.isEmpty())
        blindSpots.push_back({"jobs in " + table.name, stats.error, table.missingGrant});
    else if (!table.missingGrant.isEmpty())
        blindSpots.push_back(BlindSpot{"details of " + table.name, "permission denied", table.missingGrant}.preventing(
            "stuck-jobs", missesStuckJobs));
    if (!table.whyNoRunning.isEmpty())
        blindSpots.push_back({"running jobs in " + table.name, table.whyNoRunning});
}

} // namespace

Query<QueueReader::QueueList> QueueReader::listQuery(const QueueTable& table)
{
    const auto parse = [](const Reply& reply) {
        QueueList list{.isComplete = !reply.rows().empty() && !reply.rows().front().flag("partial")};
        for (const DbRow& row : reply.rows()) {
            list.queues[row.name("name")] = {{.paused = row.flag("paused"),
                                              .deadLetter = row.flag("dead_letter"),
                                              .running = cachedCount(row, "running", reply.at),
                                              .failed = cachedCount(row, "failed", reply.at)},
                                             row.flag("internal")};
        }
        return list;
    };
    return {{{{table.layout.status.queueList.text}}}, parse};
}

void QueueReader::prepare(Round& round, const QueueTable& table, const Changes& own, const Changes& related,
                          const TableStats& stats)
{
    if (!table.readable)
        return;
    if (table.layout.status.queueList) {
        m_list.offer(
            round, related, [&table] { return listQuery(table); },
            [this](const QueueList& list, const Reply&) { m_listed = list.queues; });
    }
    const bool hasRates = stats.jobsIn.isKnown() && stats.jobsOut.isKnown();
    QStringList names = knownQueues(table);
    // A count answers for each name that it is given, so a queue that has left must not be asked about.
    names.removeIf([&](const QString& name) { return !listed(name) && hasLeft(name, round.now); });
    m_counter->prepare(round, {table, own, std::move(names), listIsComplete(),
                               hasRates ? std::optional(stats.jobsIn.value() + stats.jobsOut.value()) : std::nullopt,
                               stats.deletes.ifKnown().value_or(0)});
}

std::vector<QueueStats> QueueReader::latest(const QueueTable& table, const Round& round) const
{
    std::vector<QueueStats> queues;
    for (auto& [name, queue] : m_counter->figures(round.now).queues)
        queues.emplace_back(std::move(queue)).id = table.queueId(name);
    return queues;
}

const QueueReader::Listed* QueueReader::listed(const QString& name) const
{
    const auto found = m_listed.find(name);
    return found == m_listed.end() ? nullptr : &found->second;
}

bool QueueReader::hasLeft(const QString& name, Instant now) const
{
    constexpr Seconds drainedQueueStay = 10min;
    const auto seen = m_lastSeen.find(name);
    return seen != m_lastSeen.end() && now - seen->second > drainedQueueStay;
}

void QueueReader::noteSeen(const Counted& counted, Instant now)
{
    std::erase_if(m_lastSeen, [&](const auto& entry) {
        return listIsComplete() || (hasLeft(entry.first, now) && !counted.queues.contains(entry.first));
    });
    for (const auto& [name, queue] : counted.queues) {
        // A list may be a moment behind a new queue's first jobs.
        const bool hasJobs = jobsSeen(queue.ready) + jobsSeen(queue.scheduled) + jobsSeen(queue.running) > 0;
        if (hasJobs || (!listIsComplete() && (jobsSeen(queue.failed) > 0 || !m_lastSeen.contains(name))))
            m_lastSeen[name] = now;
    }
}

void QueueReader::noteQueues(const QueueTable& table, const QStringList& names, Instant now)
{
    for (const QString& name : names)
        m_lastSeen[name == table.defaultQueue && !m_lastSeen.contains(name) ? QString() : name] = now;
}

QStringList QueueReader::knownQueues(const QueueTable& table) const
{
    QStringList names;
    for (const auto& [name, each] : m_listed) {
        if (!each.internal)
            names << name;
    }
    for (const auto& entry : m_lastSeen) {
        if (!listed(entry.first))
            names << entry.first;
    }
    // A table with no queue in it yet still has vacuum figures to show, under its own name.
    return names.isEmpty() || !table.layout.jobs.queue ? QStringList{QString()} : names;
}

QueueReader::Queues QueueReader::queues(const QueueTable& table, Instant now, TableStats& stats,
                                        std::vector<BlindSpot>& blindSpots)
{
    const QString why = table.readable ? m_counter->whyUnknown() : "permission denied";
    stats.countCost = m_counter->cost();
    stats.isLocked = table.readable && m_counter->isLocked();
    const Counted counted = stats.isLocked ? Counted() : m_counter->figures(now);
    noteSeen(counted, now);
    if (counted.queues.empty() && !counted.others.ready.isKnown())
        stats.error = why;
    addBlindSpotsOf(table, stats, blindSpots);
    if (!m_list.failure().isEmpty())
        blindSpots.push_back({"empty and paused queues of " + table.name, m_list.failure()});
    if (counted.queues.size() > queueLimit)
        blindSpots.push_back(uncountedQueuesOf(table.name));

    const QStringList names = knownQueues(table);
    Queues found{.absent = counted.others};
    for (const QString& name : names) {
        QueueStats& queue = found.listed.emplace_back(counted.of(name));
        queue.id = table.queueId(name);
        if (const Listed* entry = listed(name)) {
            queue.paused = entry->stats.paused;
            queue.deadLetter = entry->stats.deadLetter;
            // What we have seen for ourselves is newer than the library's cached counts.
            for (const auto count : {&QueueStats::running, &QueueStats::failed}) {
                const Count& cached = entry->stats.*count;
                const bool addsToOurs = !(queue.*count).isKnown() || ((queue.*count).quality() == Quality::AtLeast &&
                                                                      jobsSeen(cached) >= jobsSeen(queue.*count));
                if (stats.error.isEmpty() && cached.isKnown() && now - cached.readAt() < 5min && addsToOurs)
                    queue.*count = cached;
            }
        }
        explainUnknowns(queue, table, why);
    }
    explainUnknowns(found.absent, table, why);
    const auto lacksAge = [](const QueueStats& queue) {
        return queue.ready.quality() == Quality::Estimate && queue.ready.value() > 0 && !queue.oldestReady.isKnown();
    };
    if (table.layout.jobs.dueAt && std::ranges::any_of(found.listed, lacksAge))
        blindSpots.push_back({.what = "a backlog's age in " + table.name, .why = why, .prevents = "backlog-age"});
    // Where other queues come and go unseen, the one that is known is not the only one.
    const bool isOnlyQueue = !table.layout.jobs.queue || (names.size() == 1 && !table.layout.datesJobs());
    settleRates(found.listed, &QueueStats::jobsIn, stats.jobsIn, isOnlyQueue, now);
    settleRates(found.listed, &QueueStats::jobsOut, stats.jobsOut, isOnlyQueue, now);
    return found;
}

} // namespace qs
