#include "models/stores/postgres/health/causereader.h"

#include "models/stores/counts/counted.h"
#include "models/stores/postgres/counting/rowpieces.h"
#include "models/stores/postgres/health/fetchprobe.h"
#include "models/stores/sql/readers/statusreader.h"
#include "models/text/secrets.h"

namespace qs {

namespace {

using Queues = std::span<const QueueStats>;

bool wantsGroups(const QueueTable& table, Queues queues, bool isScannable)
{
    return table.layout.jobs.group && (isScannable || !table.layout.jobs.queue) &&
           std::any_of(queues.begin(), queues.end(), [](auto& queue) { return jobsSeen(queue.ready) > 0; });
}

bool wantsHeldKeys(const QueueTable& table, Queues queues)
{
    return table.layout.status.held && std::any_of(queues.begin(), queues.end(), [](auto& queue) {
               return queue.oldestReady.isKnown() && queue.oldestReady.value() > 2s;
           });
}

/// Hands each row to the queue that it names.
template <typename Take>
void distribute(const Reading<DbRows>& rows, const QueueTable& table, std::span<QueueStats> queues, Take take)
{
    for (const DbRow& row : rows.valueOr({})) {
        const QueueId id = table.queueId(row.name("queue"));
        for (QueueStats& queue : queues) {
            if (queue.id == id)
                take(queue, row);
        }
    }
}

} // namespace

void CauseReader::prepare(Round& round, const QueueTable& table, const Changes& changes, Queues queues,
                          bool isScannable)
{
    prepareFetches(round, table, changes, queues);
    const auto offer = [&](PacedQuery<DbRows>& query, bool isWanted, const QString& sql, Seconds holdsFor) {
        if (!isWanted)
            return query.forget();
        const auto make = [&table, sql, isScannable] {
            SqlPieces pieces = rowPieces(table);
            pieces["limit"] = "50000";
            return rowsQuery({fillSql(sql, pieces)}, isScannable ? Planner::Free : Planner::IndexesOnly);
        };
        query.offer(round, changes, make,
                    [&query, holdsFor](const DbRows&, const Reply& reply) { query.expireAt(reply.at + holdsFor); });
    };
    offer(m_groups, wantsGroups(table, queues, isScannable), sqlFile("postgres/deepest_groups"), 30s);
    offer(m_held, wantsHeldKeys(table, queues), table.layout.status.held.text, 15s);
}

void CauseReader::prepareFetches(Round& round, const QueueTable& table, const Changes& changes, Queues queues)
{
    constexpr size_t queuesMeasured = 3;
    // A fetch that takes this long has shown that it is slow, and the rest of it would overdraw the budget.
    constexpr Seconds longestMeasured = 300ms;
    std::vector<const QueueStats*> deepest;
    for (const QueueStats& queue : queues) {
        if (jobsSeen(queue.ready) > 0 && table.layout.fetch.order)
            deepest.push_back(&queue);
    }
    std::sort(deepest.begin(), deepest.end(), [](auto* a, auto* b) { return a->ready.value() > b->ready.value(); });
    deepest.resize(std::min(deepest.size(), queuesMeasured));

    // A queue that empties now and then keeps its pace.
    std::erase_if(m_fetches, [&](const auto& entry) {
        return entry.second.hasRun() && round.now - entry.second.trueAt() > 10min;
    });
    m_measured.clear();
    for (const QueueStats* queue : deepest) {
        const QString& name = m_measured.emplace_back(queue->id.name);
        m_fetches.try_emplace(name, Purpose::Detail, 2s, 0.1)
            .first->second.offer(round, changes, [&table, name, longestMeasured] {
                return fetchCostQuery(table, name, table.layout.fetch.order.text, longestMeasured);
            });
    }
}

void CauseReader::hurry()
{
    for (auto& entry : m_fetches)
        entry.second.hurry();
}

void CauseReader::complete(const QueueTable& table, std::span<QueueStats> queues,
                           std::vector<BlindSpot>& blindSpots) const
{
    for (QueueStats& queue : queues) {
        if (m_measured.contains(queue.id.name) && m_fetches.at(queue.id.name).answer().isKnown())
            queue.fetch = m_fetches.at(queue.id.name).current();
    }
    distribute(m_groups.answer(), table, queues, [at = m_groups.trueAt()](QueueStats& queue, const DbRow& row) {
        queue.deepestGroups.push_back(
            {maskSecrets(row.text("name")),
             Count(row.integer("ready"), row.flag("capped") ? Quality::AtLeast : Quality::Exact, at),
             maskSecrets(row.text("part")), row.integer("part_ready")});
    });
    distribute(m_held.answer(), table, queues, [](QueueStats& queue, const DbRow& row) {
        queue.heldKeys.push_back({row.text("policy"), maskSecrets(row.text("key")), row.text("job"), row.text("state"),
                                  row.integer("held"), row.flag("holds_all"), row.seconds("waited")});
    });
    noteFailure(m_groups, "the groups", table, blindSpots);
    noteFailure(m_held, "the held keys", table, blindSpots);
}

} // namespace qs
