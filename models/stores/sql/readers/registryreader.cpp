#include "models/stores/sql/readers/registryreader.h"

#include "models/stores/sql/readers/statusreader.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace qs {

/// The column `slots` is one number for all of a worker's queues, or JSON: [[QUEUES, SLOTS], …].
static std::vector<SlotPool> slotPoolsOf(const DbRow& row)
{
    std::vector<SlotPool> pools{{row.text("queues"), row.text("slots").toInt()}};
    for (const auto& pool : QJsonDocument::fromJson(row.text("slots").toUtf8()).array())
        pools.push_back({pool.toArray().at(0).toString(), pool.toArray().at(1).toInt()});
    std::erase_if(
        pools, [](const SlotPool& pool) { return pool.queues.isEmpty() || pool.size <= 0 || pool.size > 1'000'000; });
    return pools;
}

static Query<std::vector<Consumer>> registryQuery(const SqlPart& sql)
{
    const auto parse = [](const Reply& reply) {
        std::vector<Consumer> consumers;
        for (const DbRow& row : reply.rows()) {
            consumers.push_back({.name = row.text("name"),
                                 .queues = row.text("queues"),
                                 .connections = row.smallInteger("connections"),
                                 .sinceFetch = row.seconds("since_fetch"),
                                 .sinceHeartbeat = row.seconds("since_heartbeat"),
                                 .heartbeatMissed = row.flag("missed"),
                                 .origin = row.flag("whole_queue") ? Consumer::QueueHeartbeat : Consumer::Registry,
                                 .sinceStart = row.seconds("since_start"),
                                 .version = row.text("version"),
                                 .application = row.text("application"),
                                 .pools = slotPoolsOf(row)});
        }
        return consumers;
    };
    return {{{{sql.text}}}, parse};
}

void RegistryReader::prepare(Round& round, const QueueTable& table, const Changes& changes)
{
    const SqlPart& sql = table.layout.status.consumers;
    if (!sql)
        return;
    // A heartbeat is missed while nothing is written, so it is asked again within a while anyway.
    m_registry.offer(
        round, changes, [&sql] { return registryQuery(sql); },
        [this](const auto& workers, const Reply& reply) {
            m_registry.expireAt(reply.at + (workers.empty() ? 30s : 15s));
        });
}

void RegistryReader::complete(const QueueTable& table, TableStats& stats, std::vector<BlindSpot>& blindSpots) const
{
    const auto& listed = m_registry.answer();
    if (listed.isKnown() && !listed->empty()) {
        std::vector<Consumer> all = listed.value();
        // A queue's heartbeat names no process, so those that the sessions show stay beside it. So do those that are
        // known not to be in the registry, which can lack a worker that fetches by hand.
        const bool keepsOthers = all.front().origin == Consumer::QueueHeartbeat || !all.front().application.isEmpty();
        for (const Consumer& seen : stats.consumers.valueOr({})) {
            const auto same = std::ranges::find_if(all, [&](const Consumer& each) {
                return !each.application.isEmpty() && seen.name.startsWith(each.application);
            });
            // The registry is written only at each heartbeat.
            if (same != all.end() && seen.sinceFetch)
                same->sinceFetch = std::min(*seen.sinceFetch, same->sinceFetch.value_or(Seconds::max()));
            else if (same == all.end() && keepsOthers)
                all.push_back(seen);
        }
        stats.consumers = {all, Quality::Exact, listed.readAt()};
    }
    stats.hasWorkerRegistry = listed.isKnown();
    noteFailure(m_registry, "the registered workers", table, blindSpots);
}

} // namespace qs
