#include "models/readers/queues/registryreader.h"

#include "models/readers/queues/statusreader.h"

namespace qs {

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
                                 .heartbeatMissed = row.flag("missed")});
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
    if (m_registry.answer().isKnown() && !m_registry.answer()->empty())
        stats.consumers = m_registry.answer();
    noteFailure(m_registry, "the registered workers", table, blindSpots);
}

} // namespace qs
