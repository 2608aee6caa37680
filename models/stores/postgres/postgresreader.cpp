#include "models/stores/postgres/postgresreader.h"

namespace qs {

void PostgresReader::prepare(Round& round)
{
    followTables();
    if (!m_server.prepare(round, m_changes.statement()) || !m_changes.prepare(round, m_server))
        return;
    if (std::exchange(m_hintedInPoll, round.poll) != round.poll)
        m_changes.noteStatements(m_server, tables());

    m_isUrgent = !round.urgentTables.isEmpty();
    prepareDiscovery(round);
    if (!m_discovery.answer().isKnown())
        return;
    m_tableStats.prepare(round, tables(), m_server, m_changes);
    prepareSettings(round);
    prepareLimits(round);
    prepareTables(round);
}

Seconds PostgresReader::trustedFor(Seconds cost, double share) const
{
    // Before 15, a session that goes idle just after writing keeps its counts to itself for as long as it stays idle.
    return m_server.version() < 150000 ? Changes::counterLag : std::clamp<Seconds>(cost / (0.1 * share), 30s, 5min);
}

void PostgresReader::prepareDiscovery(Round& round)
{
    Changes catalog = m_changes.ofCatalog(m_server);
    const Seconds cost = m_discovery.lastCost().value_or(0s);
    catalog.trustedFor = std::max(trustedFor(cost, round.share), cost / (0.05 * round.share));
    m_discovery.shortestGap = catalog.counters ? 0s : 4s;
    if (m_changes.takeSchemaHint())
        m_discovery.hurry();
    offerDiscovery(round, catalog);
}

std::unique_ptr<TableReader> PostgresReader::readerFor(const QueueTable& table) const
{
    return std::make_unique<PgTableReader>(table, m_setup);
}

void PostgresReader::followTables()
{
    if (!adoptTables())
        return;
    m_changes.follow(tables());
    m_sequences.follow(tables());
    m_sizes.follow(tables());
    m_invalidIndexes.follow(tables());
    m_tableStats.restart();
}

void PostgresReader::prepareTables(Round& round)
{
    Seconds costOfAll{};
    for (PgTableReader* reader : readers<PgTableReader>())
        costOfAll += reader->counter().cost();
    const Seconds trusted = trustedFor(costOfAll, round.share);
    // With many tables, the first figures do not wait for what explains them.
    constexpr size_t manyTables = 50;
    if (tables().size() > manyTables && !m_countsOnlyInPoll && isStarting())
        m_countsOnlyInPoll = round.poll;

    for (PgTableReader* reader : readers<PgTableReader>()) {
        const QueueTable& table = reader->table();
        PgTableReader::Context context{m_changes.ofTable(m_server, table), m_changes.ofRelated(m_server, table),
                                       m_setup.countsJobs, m_server.canCountOwnReads(),
                                       m_countsOnlyInPoll != round.poll};
        context.own.isUrgent = context.related.isUrgent = round.urgentTables.contains(table.mainTable);
        context.own.trustedFor = context.own.isUrgent ? 3s : trusted;
        context.related.trustedFor = std::max<Seconds>(trusted, 30s);
        // A lock changes no counter. Whether it lasts shows only in trying.
        if (!m_tableStats.lockHolders(table).empty())
            context.own = context.own.withoutProof();
        reader->prepare(round, context);
    }
}

void PostgresReader::prepareSettings(Round& round)
{
    m_genericPlans.offer(round, {}, [this] {
        std::vector<RelationId> oids;
        std::transform(tables().begin(), tables().end(), std::back_inserter(oids), std::mem_fn(&QueueTable::oid));
        return Query<std::vector<ForcedGenericPlan>>{{{{sqlFile("postgres/generic_plans"), {oidArray(oids)}}}},
                                                     [](const Reply& reply) {
                                                         std::vector<ForcedGenericPlan> found;
                                                         for (const DbRow& row : reply.rows())
                                                             found.push_back({row.text("place"), row.text("reset")});
                                                         return found;
                                                     }};
    });
}

void PostgresReader::prepareLimits(Round& round)
{
    const size_t first = round.requests.size();
    m_sizes.prepare(round, m_server);
    m_invalidIndexes.prepare(round, m_server);
    if (m_setup.countsJobs) {
        m_gauges.prepare(round, m_server);
        m_sequences.prepare(round, m_server, m_changes.ofCatalog(m_server));
        m_notifyLock.prepare(round, m_server.sample());
        m_statements.prepare(round);
        m_surroundings.prepare(round, m_changes.ofCatalog(m_server), tables());
    }
    // Each speaks for all tables and keeps to a small part of the share, so it does not queue behind every table.
    for (size_t i = first; i < round.requests.size(); ++i)
        round.requests[i].rank *= static_cast<double>(tables().size() + 1);
}

void PostgresReader::completeHealth(Sample& sample)
{
    ServerHealth& health = sample.serverHealth.value();
    health.genericPlans = m_genericPlans.current();
    if (!m_genericPlans.failure().isEmpty())
        sample.blindSpots.push_back({"plan_cache_mode", m_genericPlans.failure()});
    m_gauges.complete(health, sample.blindSpots);
    health.sequences = m_sequences.sequences(sample.server.valueOr({}).role, sample.blindSpots);
    for (const QueueTable& table : tables())
        m_sizes.noteLock(table.oid, !m_tableStats.lockHolders(table).empty());
    health.tableSizes = m_sizes.sizes(sample.blindSpots);
    health.invalidIndexes = m_invalidIndexes.indexes(sample.blindSpots);
    health.notifyLock = m_notifyLock.lock(sample.blindSpots);
}

Sample PostgresReader::sample(Instant now)
{
    followTables();
    Sample sample = m_server.sample();
    sample.epoch = m_server.epoch();
    if (!addDiscovery(sample))
        return sample;
    completeHealth(sample);
    if (sample.server.valueOr({}).seesAllSessions)
        addActivity(sample);
    else
        sample.activity = Reading<SessionActivity>::unavailable("it needs pg_monitor");
    sample.surroundings = m_surroundings.surroundings();
    m_tableStats.addBlindSpots(m_server, sample.blindSpots);

    const Instant countersAt = sample.server.isKnown() ? sample.server.readAt() : now;
    std::vector<TableFigures> figures;
    for (PgTableReader* reader : readers<PgTableReader>()) {
        figures.push_back(reader->figures(m_tableStats.statsOf(reader->table(), m_server, countersAt),
                                          m_server.sample(), now, sample.blindSpots));
        if (TableStats& stats = figures.back().stats; stats.isLocked || reader->areIndexesLocked())
            stats.lockHolders = m_tableStats.lockHolders(reader->table());
    }
    addTables(std::move(figures), sample);
    return sample;
}

bool PostgresReader::doubtsConsumer(Instant now) const
{
    return std::ranges::any_of(readers<PgTableReader>(),
                               [&](const auto& reader) { return reader->consumers().hasSilentListener(now); });
}

std::optional<Seconds> PostgresReader::sessionSampleEvery(Instant now) const
{
    if (m_server.huntsOverflow())
        return 25ms;
    if (doubtsConsumer(now))
        return 100ms;
    if (tables().empty() || !m_server.sample().server.valueOr({}).seesAllSessions)
        return std::nullopt;
    return m_isUrgent ? 250ms : m_server.sawCommits() ? std::optional<Seconds>(1s) : std::nullopt;
}

void PostgresReader::prepareSessionSample(Round& round)
{
    const bool isWhole = m_server.huntsOverflow() || doubtsConsumer(round.now);
    const auto query = m_server.sessionSampleQuery(isWhole);
    const auto take = [this, isWhole, parse = query.parse](const Reply& reply) {
        m_sessionSampleCost = reply.cost;
        // The next poll reports an error.
        const auto sessions = attempt([&] { return parse(reply); });
        if (!sessions.isKnown())
            return;
        m_activity.add(sessions.value(), isWhole, reply.at);
        for (PgTableReader* reader : isWhole ? readers<PgTableReader>() : std::vector<PgTableReader*>())
            reader->consumers().observe(sessions.value(), reply.at);
    };
    round.requests.push_back(
        {Purpose::SessionSample, m_sessionSampleCost, 0, [batch = query.batch] { return batch; }, take});
}

} // namespace qs
