#include "models/stores/postgres/causereader.h"

#include "models/libraries/boringnode/boringnodestore.h"
#include "models/stores/postgres/fetchprobe.h"
#include "models/stores/postgres/schemaprobe.h"
#include "models/stores/postgres/tally.h"

namespace qs {

namespace {

/// Hands each row to the queue that it names.
template <typename Take>
void distribute(const Reading<DbRows>& rows, const QueueTable& table, std::span<QueueStats> queues, Take take)
{
    for (const DbRow& row : rows.valueOr({})) {
        const QueueId id = table.queueId(row.text("queue"));
        for (QueueStats& queue : queues) {
            if (queue.id == id)
                take(queue, row);
        }
    }
}

} // namespace

void CauseReader::read(PgConnection& connection, const QueueTable& table, bool scannable, std::span<QueueStats> queues,
                       TableStats& stats, std::vector<BlindSpot>& blindSpots)
{
    stats.sql = describeSql(table);
    if (stats.isLocked)
        stats.lockHolders = readLockHolders(connection, table);
    if (!stats.error.isEmpty()) {
        stats.indexes = decltype(stats.indexes)::unavailable(stats.error);
        return;
    }
    // A partition that the last answer does not cover would look as if it had no index.
    std::vector<RelationId> partitions;
    std::vector<RelationId> validIndexes;
    for (const PartitionStats& partition : stats.partitions) {
        partitions.push_back(partition.oid);
        validIndexes.insert(validIndexes.end(), partition.indexes.begin(), partition.indexes.end());
    }
    // Whoever has just built or dropped an index is waiting to see what came of it.
    if (std::exchange(m_validIndexes, validIndexes) != validIndexes) {
        m_indexes.hurry();
        m_fetches.hurry();
        m_schema.hurry();
    }
    if (std::exchange(m_partitions, partitions) != partitions)
        m_indexes.forget();
    stats.indexes = m_indexes.ask(connection, [&] { return readIndexes(connection, table); });
    readFetches(connection, table, queues);
    readLibraryState(connection, table, stats);

    const Layout& layout = table.layout;
    SqlPieces pieces = stats.sql.pieces;
    pieces["limit"] = "50000";
    const auto noteIfBlind = [&](const QString& what, const auto& reading) {
        if (!reading.isKnown() && reading.reason() != notReadReason)
            blindSpots.push_back({what + " of " + table.name, reading.reason()});
    };
    const auto any = [&](auto test) { return std::any_of(queues.begin(), queues.end(), test); };
    const auto ask = [&](Question<DbRows>& question, const QString& what, const QString& sql) {
        const auto& rows = question.ask(
            connection, [&] { return connection.read({sql}, scannable ? Planner::Free : Planner::IndexesOnly); });
        noteIfBlind(what, rows);
        return rows;
    };
    if (layout.has(Part::Group) && (scannable || !layout.has(Part::Queue)) &&
        any([](auto& queue) { return queue.ready.ifKnown().value_or(0) > 0; })) {
        distribute(ask(m_groups, "the groups", sqlFile("postgres/deepest_groups", pieces)), table, queues,
                   [](QueueStats& queue, const DbRow& row) {
                       queue.deepestGroups.push_back(
                           {row.text("name"),
                            Count(row.integer("ready"), row.flag("capped") ? Quality::AtLeast : Quality::Exact),
                            row.text("part"), row.integer("part_ready")});
                   });
    }
    if (layout.has(Part::Held) && any([](auto& queue) { return queue.oldestReady.ifKnown().value_or(0s) > 2s; })) {
        distribute(ask(m_held, "the held keys", fillSql(layout[Part::Held], pieces)), table, queues,
                   [](QueueStats& queue, const DbRow& row) {
                       queue.heldKeys.push_back({row.text("policy"), row.text("key"), row.text("job"),
                                                 row.text("state"), row.integer("held"), row.flag("holds_all")});
                   });
    }
    if (layout.has(Part::Error) &&
        any([](auto& queue) { return queue.failed.isExact() && queue.failed.value() > 0; })) {
        distribute(ask(m_errors, "the errors", sqlFile("postgres/common_errors", pieces)), table, queues,
                   [](QueueStats& queue, const DbRow& row) {
                       queue.errors.push_back(
                           {withoutSecrets(row.text("error")), row.integer("jobs"), row.integer("last_minute")});
                   });
    }
    noteIfBlind("the indexes", stats.indexes);
    noteIfBlind("the schema version", stats.schema);
    noteIfBlind("the scheduler", stats.periodicTasks);
}

void CauseReader::readFetches(PgConnection& connection, const QueueTable& table, std::span<QueueStats> queues)
{
    constexpr size_t queuesMeasured = 3;
    // A fetch that takes this long has shown that it is slow, and the rest of it would overdraw the budget.
    constexpr Seconds longestMeasured = 300ms;
    std::vector<QueueStats*> deepest;
    for (QueueStats& queue : queues) {
        if (queue.ready.ifKnown().value_or(0) > 0 && table.layout.has(Part::FetchOrder))
            deepest.push_back(&queue);
    }
    if (deepest.empty())
        return;
    std::sort(deepest.begin(), deepest.end(), [](auto* a, auto* b) { return a->ready.value() > b->ready.value(); });
    deepest.resize(std::min(deepest.size(), queuesMeasured));

    const auto& costs = m_fetches.ask(connection, [&] {
        std::map<QString, FetchCost> measured;
        for (const QueueStats* queue : deepest) {
            const QString sql = fetchStatement(table, queue->id.name, table.layout[Part::FetchOrder]);
            if ((measured[queue->id.name] = measureFetch(connection, table, sql, longestMeasured)).timedOut)
                break;
        }
        return measured;
    });
    for (QueueStats* queue : deepest) {
        if (costs.isKnown() && costs->contains(queue->id.name))
            queue->fetch = {costs->at(queue->id.name), Quality::Exact, costs.readAt()};
    }
}

void CauseReader::readLibraryState(PgConnection& connection, const QueueTable& table, TableStats& stats)
{
    stats.schema = m_schema.ask(connection, [&] { return readSchemaState(connection, table); });
    stats.periodicTasks = m_periodicTasks.ask(connection, [&] {
        std::vector<PeriodicTask> tasks;
        for (const Part part : {Part::Scheduler, Part::Supervisor}) {
            for (const DbRow& row : table.layout.has(part) ? connection.read({table.layout[part]}) : DbRows()) {
                if (const auto silent = row.seconds("silent"))
                    tasks.push_back({row.text("name"), *silent, row.seconds("allowed").value_or(0s), row.text("queue"),
                                     table.layout[part] + ';'});
            }
        }
        if (const auto boringnode = stats.schema.valueOr({}).boringnode)
            addScheduleTasks(*boringnode, tasks);
        return tasks;
    });
    if (!table.layout.has(Part::Consumers))
        return;
    const auto& registered = m_registry.ask(connection, [&] {
        std::vector<Consumer> consumers;
        for (const DbRow& row : connection.read({table.layout[Part::Consumers]})) {
            consumers.push_back({.name = row.text("name"),
                                 .queues = row.text("queues"),
                                 .connections = row.smallInteger("connections"),
                                 .sinceFetch = row.seconds("since_fetch"),
                                 .sinceHeartbeat = row.seconds("since_heartbeat"),
                                 .heartbeatMissed = row.flag("missed")});
        }
        return consumers;
    });
    if (registered.isKnown() && !registered->empty())
        stats.consumers = registered;
}

} // namespace qs
