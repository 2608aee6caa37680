#include "models/stores/postgres/pgstore.h"

#include "models/sample/format.h"
#include "models/stores/postgres/candidates.h"
#include "models/stores/postgres/jobbrowser.h"
#include "models/stores/postgres/sidetables.h"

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
        sample = readWithinBudget();
    } catch (const std::exception& error) {
        m_connection.reset();
        sample = {.connectionError = QString::fromUtf8(error.what()), .serverHealth = ServerHealth()};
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
    m_connection->setBudget(&m_budget);
}

void PgStore::checkClock()
{
    // The steady clock stands still while the machine sleeps.
    const Seconds offset = clockNow().time_since_epoch() - steadyNow();
    if (std::chrono::abs(offset - std::exchange(m_clockOffset, offset)) > 2s) {
        startEpoch();
        m_tables.clear();
    }
}

Sample PgStore::readWithinBudget()
{
    checkClock();
    m_budget.rebalance(steadyNow());
    const Seconds spentBefore = m_budget.spent();
    const int tripsBefore = m_connection->roundTrips();
    if (m_budget.allows(m_vitals, steadyNow()) || !m_last.discovered) {
        const Seconds unclaimedBefore = m_connection->serverTime() - m_budget.spent();
        Sample sample;
        read(sample);
        m_budget.spend(*m_vitals, m_connection->serverTime() - m_budget.spent() - unclaimedBefore, steadyNow());
        m_last = std::move(sample);
    } else {
        ping();
    }
    m_last.cost = {m_cost.add(m_budget.spent(), steadyNow()), m_connection->roundTrips() - tripsBefore,
                   m_budget.isBinding(), m_budget.spent() - spentBefore};
    return m_last;
}

void PgStore::ping()
{
    m_connection->execute({"SELECT"}, PgConnection::silenceTimeout);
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
    readTables(tables, sample);
    joinQueues(tables, sample);
}

void PgStore::readServer(Sample& sample)
{
    const QString epoch = m_server.read(*m_connection, sample);
    const QString previous = std::exchange(m_serverEpoch, epoch);
    if (!previous.isEmpty() && previous != epoch) {
        startEpoch();
        sample = {};
        m_server.read(*m_connection, sample);
    }

    Subtransactions& seen = sample.serverHealth->subtransactions;
    const auto glimpsed = std::exchange(m_glimpsedOverflow, {});
    if (seen.overflowed.isKnown() && seen.overflowed->empty() && !glimpsed.empty()) {
        seen.overflowed = decltype(seen.overflowed)::exact(glimpsed);
        seen.deepest = Count::atLeast(subtransactionLimit + 1);
    }
    // Traffic shows savepoints, not overflow. Whether there is one takes a closer look.
    m_huntsOverflow = seen.overflowed.isKnown() && seen.slruAccesses.ifKnown().value_or(0) >= subtransactionLimit / 2.0;
}

void PgStore::readRareSettings(const std::vector<QueueTable>& tables, Sample& sample)
{
    sample.serverHealth->freezeAge = m_freezeAge.ask(*m_connection, [&] {
        const DbRow row = m_connection->read({sqlFile("postgres/freeze_age")}).at(0);
        return FreezeAge{row.text("name"), row.integer("age"), row.flag("is_database")};
    });
    sample.serverHealth->genericPlans = m_genericPlans.ask(*m_connection, [&] {
        QStringList oids;
        for (const QueueTable& table : tables)
            oids << QString::number(table.oid);
        std::vector<ForcedGenericPlan> found;
        for (const DbRow& row : m_connection->read({sqlFile("postgres/generic_plans"), {arrayParameter(oids)}}))
            found.push_back({row.text("place"), row.text("reset")});
        return found;
    });
    if (!sample.serverHealth->freezeAge.isKnown())
        sample.blindSpots.push_back({"transaction id age", sample.serverHealth->freezeAge.reason()});
    if (!sample.serverHealth->genericPlans.isKnown())
        sample.blindSpots.push_back({"plan_cache_mode", sample.serverHealth->genericPlans.reason()});
}

void PgStore::rest(Seconds length)
{
    const Seconds end = steadyNow() + length;
    const auto doubtsConsumer = [&] {
        return std::any_of(m_tables.begin(), m_tables.end(),
                           [](const auto& entry) { return entry.second.consumers.hasSilentListener(); });
    };
    while (m_connection) {
        // However long the interval, a connection that has gone silent is noticed soon.
        const bool looks = m_huntsOverflow || doubtsConsumer();
        const Seconds step = m_huntsOverflow ? 25ms : looks ? 100ms : 4s;
        if (steadyNow() + step > end || !sleepUnlessStopped(m_stop, step))
            break;
        try {
            looks ? glance() : ping();
        } catch (const SqlError&) {
            break; // the next poll reports it
        } catch (const ConnectionError& error) {
            m_connection.reset();
            m_lostWhileResting = error.message();
            return;
        }
    }
    sleepUnlessStopped(m_stop, m_connection ? end - steadyNow() : std::min<Seconds>(end - steadyNow(), 10s));
}

void PgStore::glance()
{
    std::vector<Session> sessions;
    m_glances.ask(*m_connection, [&] {
        sessions = m_huntsOverflow ? m_server.readSessions(*m_connection) : m_server.readLastStatements(*m_connection);
        return true;
    });
    if (sessions.empty())
        return;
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
    const QueueTable* holder = nullptr;
    const Discovery discovery = discoverQueueTables(*m_connection, m_systems, {});
    for (const QueueTable& table : discovery.tables) {
        const bool holdsState = query.state != JobState::Ready &&
                                table.layout.has(query.state == JobState::Running ? Part::Running : Part::Failed);
        if (table.mainTable == query.queue.table && (!table.isSide() || holdsState))
            holder = &table;
    }
    if (!holder)
        throw Error(say("%1 is no longer there", query.queue.table));
    return browseJobs(*m_connection, *holder, query);
}

std::vector<Proposal> PgStore::candidates()
{
    if (!m_connection)
        connect();
    return findCandidates(*m_connection, m_systems);
}

void PgStore::joinQueues(const std::vector<QueueTable>& tables, Sample& sample)
{
    if (std::none_of(tables.begin(), tables.end(), std::mem_fn(&QueueTable::isSide)))
        return;
    const std::vector<QueueStats> read = std::exchange(sample.queues, {});
    const auto figuresOf = [&](size_t i) {
        const TableState& state = m_tables[tables[i].oid];
        return TableFigures{tables[i], std::span(read).subspan(state.firstQueue, state.queueCount),
                            state.depth.figuresOfAbsentQueue(tables[i], sample.tables[i])};
    };
    // Side tables follow their main one.
    for (size_t i = 0; i < tables.size();) {
        TableStats& mainStats = sample.tables[i];
        const TableFigures main = figuresOf(i);
        std::vector<TableFigures> sides;
        for (++i; i < tables.size() && tables[i].isSide(); ++i) {
            sides.push_back(figuresOf(i));
            // Its periodic work is the queues', which go by the main table.
            if (auto& tasks = sample.tables[i].periodicTasks; tasks.isKnown() && mainStats.periodicTasks.isKnown()) {
                std::vector<PeriodicTask> all = mainStats.periodicTasks.value();
                all.insert(all.end(), tasks->begin(), tasks->end());
                mainStats.periodicTasks = {all, Quality::Exact, tasks.readAt()};
                tasks = Reading<std::vector<PeriodicTask>>::exact({});
            }
        }
        const auto joined =
            sides.empty() ? std::vector(main.queues.begin(), main.queues.end()) : joinSideTables(main, sides);
        sample.queues.insert(sample.queues.end(), joined.begin(), joined.end());
    }
}

void PgStore::readTables(const std::vector<QueueTable>& tables, Sample& sample)
{
    // Our own scans must not be taken for the application's.
    const auto counted = [&](const TableStats& table, const auto& read) {
        QStringList parts;
        for (const PartitionStats& partition : table.partitions) {
            parts << QString::number(partition.oid);
            for (const RelationId index : partition.indexes)
                parts << QString::number(index);
        }
        const qint64 before = m_connection->rowsRead();
        m_connection->countRowsReadFrom(Statement{sqlFile("postgres/own_reads"), {arrayParameter(parts)}});
        read();
        m_connection->countRowsReadFrom({});
        return m_connection->rowsRead() - before;
    };
    // Every table's depth has the first call on the budget.
    for (size_t i = 0; i < tables.size(); ++i) {
        TableState& state = m_tables[tables[i].oid];
        state.firstQueue = sample.queues.size();
        state.ownRows =
            counted(sample.tables[i], [&] { state.depth.read(*m_connection, tables[i], sample.tables[i], sample); });
        state.queueCount = sample.queues.size() - state.firstQueue;
    }
    for (size_t i = 0; i < tables.size(); ++i) {
        TableState& state = m_tables[tables[i].oid];
        TableStats& stats = sample.tables[i];
        const std::span queues = std::span(sample.queues).subspan(state.firstQueue, state.queueCount);
        state.consumers.update(tables[i], sample, stats);
        state.ownRows += counted(stats, [&] {
            state.causes.read(*m_connection, tables[i], state.depth.isScannable(), queues, stats, sample.blindSpots);
        });
        if (m_connection->countsReads())
            state.readLoad.update(*m_connection, tables[i], state.ownRows, stats);
    }
}

void PgStore::startEpoch()
{
    ++m_epoch;
    m_last = {};
    m_server.forgetCounters();
    m_tableStats.forgetCounters();
}

} // namespace qs
