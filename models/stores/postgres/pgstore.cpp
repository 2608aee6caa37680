#include "models/stores/postgres/pgstore.h"

#include "models/sample/format.h"

#include <span>

namespace qs {

PgStore::PgStore(ConnectionSpec spec, std::vector<SystemDescription> systems, std::stop_token stop)
    : m_spec(std::move(spec)), m_systems(std::move(systems)), m_stop(std::move(stop))
{
}

Sample PgStore::poll()
{
    Sample sample;
    try {
        if (!m_connection)
            connect();
        read(sample);
    } catch (const std::exception& error) {
        m_connection.reset();
        sample = {.connectionError = QString::fromUtf8(error.what())};
    }
    sample.at = clockNow();
    sample.epoch = m_epoch;
    return sample;
}

void PgStore::connect()
{
    m_connection = std::make_unique<PgConnection>(m_spec, "queuescope", m_stop);
    if (const int major = m_connection->serverVersion() / 10000; major < 13)
        throw Error(say("the server is PostgreSQL %1; Queuescope needs 13 or later", major));
    // This may be another server by now.
    startEpoch();
    m_serverEpoch.clear();
}

void PgStore::read(Sample& sample)
{
    readServer(sample);

    const QString role = sample.server.isKnown() ? sample.server->role : "CURRENT_USER";
    const auto& discovery =
        m_discovery.ask(*m_connection, [&] { return discoverQueueTables(*m_connection, m_systems, role); });
    sample.discovered = discovery.isKnown();
    if (!sample.discovered) {
        sample.blindSpots.push_back({"queue tables", discovery.reason()});
        return;
    }
    const std::vector<QueueTable>& tables = discovery->tables;
    sample.blindSpots.insert(sample.blindSpots.end(), discovery->missing.begin(), discovery->missing.end());
    std::erase_if(m_tables, [&](const auto& entry) {
        return std::none_of(tables.begin(), tables.end(), [&](const auto& table) { return table.oid == entry.first; });
    });

    m_tableStats.read(*m_connection, tables, sample);
    for (size_t i = 0; i < tables.size(); ++i)
        readTable(tables[i], sample.tables[i], sample);
}

void PgStore::readServer(Sample& sample)
{
    // The steady clock stands still while the machine sleeps.
    const Seconds offset = clockNow().time_since_epoch() - steadyNow();
    if (std::chrono::abs(offset - std::exchange(m_clockOffset, offset)) > 2s)
        startEpoch();

    const QString epoch = m_server.read(*m_connection, sample);
    const QString previous = std::exchange(m_serverEpoch, epoch);
    if (!previous.isEmpty() && previous != epoch) {
        startEpoch();
        sample = {};
        m_server.read(*m_connection, sample);
    }
}

void PgStore::readTable(const QueueTable& table, TableStats& stats, Sample& sample)
{
    TableState& state = m_tables[table.oid];
    const size_t first = sample.queues.size();
    state.depth.read(*m_connection, table, stats, sample);
    const std::span queues = std::span(sample.queues).subspan(first);

    const bool anyReady =
        std::any_of(queues.begin(), queues.end(), [](const auto& queue) { return queue.ready.valueOr(0) > 0; });
    if (!anyReady || !table.layout.has(Part::Group))
        return;
    const auto& groups = state.groups.ask(*m_connection, [&] { return readDeepestGroups(*m_connection, table); });
    for (QueueStats& queue : queues) {
        if (groups.isKnown() && groups->contains(queue.id))
            queue.deepestGroups = groups->at(queue.id);
    }
}

void PgStore::startEpoch()
{
    ++m_epoch;
    m_server.forgetCounters();
    m_tableStats.forgetCounters();
}

} // namespace qs
