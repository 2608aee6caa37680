#include "models/stores/postgres/pgstore.h"

#include "models/sample/format.h"

#include "models/stores/postgres/jobbrowser.h"

#include <span>

namespace qs {

PgStore::PgStore(Route route, std::vector<SystemDescription> systems, std::stop_token stop)
    : m_route(std::move(route)), m_systems(std::move(systems)), m_stop(std::move(stop))
{
}

Sample PgStore::poll()
{
    Sample sample;
    try {
        if (!m_lostWhileResting.isEmpty())
            throw ConnectionError(std::exchange(m_lostWhileResting, {}));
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
    m_connection = std::make_unique<PgConnection>(std::get<ConnectionSpec>(m_route.open()), "queuescope", m_stop);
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

    readRareSettings(tables, sample);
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

    Subtransactions& seen = sample.subtransactions;
    const auto glimpsed = std::exchange(m_glimpsedOverflow, {});
    if (seen.overflowed.isKnown() && seen.overflowed->empty() && !glimpsed.empty()) {
        seen.overflowed = decltype(seen.overflowed)::exact(glimpsed);
        seen.deepest = Count::atLeast(subtransactionLimit + 1);
    }
    // Traffic shows savepoints, not overflow. Whether there is one takes a closer look.
    m_huntsOverflow = seen.overflowed.isKnown() && seen.slruAccesses.valueOr(0) >= subtransactionLimit / 2.0;
}

void PgStore::readRareSettings(const std::vector<QueueTable>& tables, Sample& sample)
{
    sample.freezeAge = m_freezeAge.ask(*m_connection, [&] {
        const PgRow row = m_connection->read({sqlFile("postgres/freeze_age")}).at(0);
        return FreezeAge{row.text("name"), row.integer("age"), row.flag("is_database")};
    });
    sample.genericPlans = m_genericPlans.ask(*m_connection, [&] {
        QStringList oids;
        for (const QueueTable& table : tables)
            oids << QString::number(table.oid);
        std::vector<ForcedGenericPlan> found;
        for (const PgRow& row : m_connection->read({sqlFile("postgres/generic_plans"), {arrayParameter(oids)}}))
            found.push_back({row.text("place"), row.text("reset")});
        return found;
    });
    if (!sample.freezeAge.isKnown())
        sample.blindSpots.push_back({"transaction id age", sample.freezeAge.reason()});
    if (!sample.genericPlans.isKnown())
        sample.blindSpots.push_back({"plan_cache_mode", sample.genericPlans.reason()});
}

void PgStore::rest(Seconds length)
{
    const Seconds end = steadyNow() + length;
    const auto doubtsConsumer = [&] {
        return std::any_of(m_tables.begin(), m_tables.end(),
                           [](const auto& entry) { return entry.second.consumers.hasSilentListener(); });
    };
    while (m_connection && (m_huntsOverflow || doubtsConsumer())) {
        const Seconds step = m_huntsOverflow ? 25ms : 100ms;
        if (steadyNow() + step > end || !sleepUnlessStopped(m_stop, step))
            break;
        try {
            if (m_glances.isDue(steadyNow()))
                glance();
        } catch (const SqlError&) {
            break; // the next poll reports it
        } catch (const ConnectionError& error) {
            m_connection.reset();
            m_lostWhileResting = error.message();
            return;
        }
    }
    sleepUnlessStopped(m_stop, end - steadyNow());
}

void PgStore::glance()
{
    const Seconds before = m_connection->serverTime();
    const auto sessions = sessionsFromRows(m_connection->read(sessionsStatement(m_connection->serverVersion())));
    m_glances.spend(m_connection->serverTime() - before, steadyNow());
    for (auto& entry : m_tables)
        entry.second.consumers.observe(sessions);
    if (m_huntsOverflow) {
        std::copy_if(sessions.begin(), sessions.end(), std::back_inserter(m_glimpsedOverflow),
                     [](const Session& session) { return session.overflowed; });
        m_huntsOverflow = m_glimpsedOverflow.empty();
    }
}

JobPage PgStore::browse(const JobQuery& query)
{
    if (!m_connection)
        connect();
    for (const QueueTable& table : discoverQueueTables(*m_connection, m_systems, {}).tables) {
        if (table.name == query.queue.table)
            return browseJobs(*m_connection, table, query);
    }
    throw Error(say("%1 is no longer there", query.queue.table));
}

void PgStore::readTable(const QueueTable& table, TableStats& stats, Sample& sample)
{
    TableState& state = m_tables[table.oid];
    const size_t first = sample.queues.size();
    // Our own scans must not be taken for the application's.
    const qint64 readBefore = m_connection->rowsRead();
    m_connection->countRowsReadFrom(table.aboutPartitions("postgres/own_reads"));
    state.depth.read(*m_connection, table, stats, sample);
    const std::span queues = std::span(sample.queues).subspan(first);

    state.consumers.update(table, sample, stats);
    state.causes.read(*m_connection, table, state.depth.isScannable(), queues, stats, sample.blindSpots);

    m_connection->countRowsReadFrom({});
    state.readLoad.update(*m_connection, table, m_connection->rowsRead() - readBefore, stats);
}

void PgStore::startEpoch()
{
    ++m_epoch;
    m_server.forgetCounters();
    m_tableStats.forgetCounters();
}

} // namespace qs
