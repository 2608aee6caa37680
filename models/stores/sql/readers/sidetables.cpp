#include "models/stores/sql/readers/sidetables.h"

#include "models/stores/counts/worstqueues.h"

#include <span>

namespace qs {

namespace {

void addAttempts(QueueStats& total, const QueueStats& side)
{
    if (side.attempts.quality() == Quality::NotApplicable || !total.attempts.isKnown())
        return;
    if (side.retrying.quality() != Quality::NotApplicable)
        addCount(total.retrying, side.retrying);
    Attempts all = total.attempts.value();
    const Attempts more = side.attempts.valueOr({});
    all.failedRepeatedly += more.failedRepeatedly;
    for (const auto job : Attempts::named) {
        if (more.*job &&
            (!(all.*job) || (more.*job).value_or(NamedJob()).alike > (all.*job).value_or(NamedJob()).alike))
            all.*job = more.*job;
    }
    total.attempts = {all, side.attempts.isExact() ? total.attempts.quality() : Quality::AtLeast,
                      total.attempts.readAt()};
    total.oldestRetrying = all.retried ? Age::unavailable("its jobs are in several tables") : total.oldestRetrying;
}

void addSide(QueueStats& total, const QueueStats& side, const JobColumns& jobs)
{
    addAttempts(total, side);
    if (jobs.running) {
        total.running = side.running;
        total.stuck = side.stuck;
        total.longestOverdue = side.longestOverdue;
    }
    if (jobs.failed) {
        total.failed = side.failed;
        total.errors = side.errors;
    }
    if (!jobs.dueAt)
        return;
    QueueStats sum = total;
    addWaiting(sum, side);
    total.scheduled = sum.scheduled;
    // Due jobs stay in a side table only while their scheduler is down, which has a rule of its own.
    if (jobsSeen(side.ready) > 0 && total.ready.isKnown()) {
        total.ready = sum.ready;
        total.oldestReady = sum.oldestReady;
    }
}

std::vector<QueueStats> joinSideTables(const TableFigures& main, std::span<const TableFigures> sides)
{
    std::map<QueueId, QueueStats> joined;
    for (const QueueStats& queue : main.queues.listed)
        joined[queue.id] = queue;
    for (const TableFigures& side : sides) {
        for (const QueueStats& queue : side.queues.listed)
            joined.try_emplace(queue.id, main.queues.absent).first->second.id = queue.id;
    }
    // An empty table stands in under its own name, until there is a real queue to show.
    if (const auto standIn = joined.find(main.table->queueId({})); standIn != joined.end() && joined.size() > 1)
        joined.erase(standIn);

    for (const TableFigures& side : sides) {
        QHash<QueueId, const QueueStats*> own;
        for (const QueueStats& queue : side.queues.listed)
            own[queue.id] = &queue;
        for (auto& [id, total] : joined)
            addSide(total, *own.value(id, &side.queues.absent), side.table->layout.jobs);
    }
    std::vector<QueueStats> queues;
    std::transform(joined.begin(), joined.end(), std::back_inserter(queues),
                   [](auto& entry) { return std::move(entry.second); });
    return queues;
}

/// A side table's periodic work is the queues', which go by the main table.
void movePeriodicTasks(TableStats& side, TableStats& main)
{
    auto& moved = side.periodicTasks;
    if (!moved.isKnown() || !main.periodicTasks.isKnown())
        return;
    std::vector<PeriodicTask> all = main.periodicTasks.value();
    all.insert(all.end(), moved->begin(), moved->end());
    main.periodicTasks = {all, std::max(moved.quality(), main.periodicTasks.quality()), moved.readAt()};
    moved = {{}, Quality::Exact, moved.readAt()};
}

} // namespace

TableStats statsWithoutCounters(const QString& system, const QString& name)
{
    TableStats table{.system = system, .name = name};
    table.liveTuples = table.deadTuples = table.vacuumThreshold = Count::notApplicable("only PostgreSQL has them");
    table.consumers = decltype(table.consumers)::notApplicable("this store does not show what its clients ran");
    return table;
}

void addTables(std::vector<TableFigures> tables, Sample& sample)
{
    for (auto main = tables.begin(); main != tables.end();) {
        const auto end = std::find_if(main + 1, tables.end(), [](auto& each) { return !each.table->isSide(); });
        for (auto side = main + 1; side != end; ++side)
            movePeriodicTasks(side->stats, main->stats);
        std::vector<QueueStats> queues =
            main + 1 == end ? std::move(main->queues.listed) : joinSideTables(*main, {main + 1, end});
        if (main->stats.clockOffset.isKnown() && main->stats.clockOffset.value() != 0s) {
            for (QueueStats& queue : queues)
                queue.oldestReady = Age::unavailable("its times seem to be in another zone");
        }
        keepWorstQueues(queues, main->stats.name, sample.blindSpots);
        std::move(queues.begin(), queues.end(), std::back_inserter(sample.queues));
        for (; main != end; ++main)
            sample.tables.push_back(std::move(main->stats));
    }
}

} // namespace qs
