#include "models/stores/postgres/pgtablereader.h"

#include "models/stores/postgres/counting/rowpieces.h"
#include "models/stores/postgres/health/fetchprobe.h"
#include "models/stores/sql/indexshape.h"

namespace qs {

static QString indexFilesOf(const QueueTable& table)
{
    QString all;
    for (const Partition& partition : table.partitions)
        all += partition.indexFiles + ';';
    return all;
}

PgTableReader::PgTableReader(const QueueTable& table, const ReadSetup& setup)
    : TableReader(table, std::make_unique<PgCounter>(table.layout, setup.peer.version), setup.libraries),
      m_counter(static_cast<const PgCounter&>(m_queues.counter()))
{
    if (const auto wanted = WantedIndex::of(table.layout))
        m_wantedIndex = shapeText(wanted->keys, wanted->predicate);
}

void PgTableReader::update(const QueueTable& table)
{
    // Whoever has just built or dropped an index is waiting to see what came of it.
    if (indexFilesOf(table) != indexFilesOf(m_table)) {
        m_indexes.hurry();
        m_causes.hurry();
        m_status.hurry();
    }
    m_table.partitions = table.partitions;
    m_table.related = table.related;
}

void PgTableReader::prepare(Round& round, const Context& context)
{
    if (!m_table.readable)
        return;
    const size_t first = round.requests.size();
    m_countsJobs = context.countsJobs;
    m_countsOwnReads = context.countsOwnReads;
    if (context.countsJobs)
        m_queues.prepare(round, m_table, context.own, context.related, m_counters);
    const bool isCounting = round.requests.size() > first;

    if (context.readsDetails && (!context.countsJobs || !m_counter.isLocked())) {
        m_indexes.prepare(round, m_table, context.own);
        m_status.prepare(round, m_table, context.related);
        const size_t firstSlow = round.requests.size();
        m_arrivals.prepare(round, m_table, context.related);
        for (Request& request : std::span(round.requests).subspan(firstSlow))
            request.rank /= 10;
        m_registry.prepare(round, m_table, context.related);
        m_readLoad.prepare(round, m_table);
        // What there is to explain is known once the counts are in.
        if (context.countsJobs && !isCounting) {
            const std::vector<QueueStats> queues = m_queues.latest(m_table, round);
            const bool isScannable = m_counter.isScannable();
            m_causes.prepare(round, m_table, context.own, queues, isScannable);
            prepareErrors(round, context.own, queues, isScannable || m_counter.indexesFailed(), [this, isScannable] {
                return rowsQuery({sqlFile("postgres/common_errors", rowPieces(m_table))},
                                 isScannable ? Planner::Free : Planner::IndexesOnly);
            });
            if (m_counter.hasStarted() && m_counter.size()) {
                m_attempts.prepare(round, m_table, context.own, queues, m_counter.reachableStates(), isScannable,
                                   isScannable);
                m_mix.prepare(round, m_table, context.own, queues, m_counter.reachableStates(), isScannable);
                m_blocked.prepare(round, m_table, context.related, isScannable);
                m_timedPages.prepare(round, m_times, m_table, context.own, m_counter);
            }
            m_clock.prepare(round, m_table, context.related);
        }
    }
    // Reading a small table cannot look like a heavy load.
    const bool isSmall = m_counters.liveTuples.isKnown() && m_counters.liveTuples.value() < 1000;
    if (context.countsOwnReads && !isSmall && m_counters.liveTuples.isKnown())
        m_readLoad.countRowsOf(std::span(round.requests).subspan(first), m_table);
}

TableFigures PgTableReader::figures(TableStats counters, const Sample& server, Instant now,
                                    std::vector<BlindSpot>& blindSpots)
{
    m_counters = {.liveTuples = counters.liveTuples,
                  .deletes = counters.deletes,
                  .jobsIn = counters.jobsIn,
                  .jobsOut = counters.jobsOut};
    TableFigures figures =
        m_countsJobs ? counted(std::move(counters), now, blindSpots) : TableFigures{&m_table, std::move(counters)};
    TableStats& stats = figures.stats;
    stats.columns = m_table.columns;
    stats.wantedIndex = m_wantedIndex;
    stats.fetchEvery = m_table.layout.fetch.every;
    m_consumers.update(m_table, server, stats);
    if (!stats.error.isEmpty() || !m_table.readable) {
        const QString why = m_table.readable ? stats.error : "permission denied";
        stats.indexes = decltype(stats.indexes)::unavailable(why);
        stats.schema = decltype(stats.schema)::unavailable(why);
        return figures;
    }

    stats.indexes = m_indexes.indexes();
    if (const QString why = m_indexes.failure(); !why.isEmpty())
        blindSpots.push_back({"the indexes of " + m_table.name, why});
    m_causes.complete(m_table, figures.queues.listed, blindSpots);
    addDetails(figures, now, blindSpots);
    if (ArrivalReader::canRead(m_table)) {
        stats.arrivals = m_arrivals.query().answer();
        noteFailure(m_arrivals.query(), "the earlier arrivals", m_table, blindSpots);
    }
    if (m_countsOwnReads)
        m_readLoad.update(stats, now);
    if (const auto states = m_counter.unindexedStates(m_table.layout); states.isKnown() && m_countsJobs) {
        QStringList names;
        for (const StateFilter& state : states.value())
            names << state.name();
        stats.unindexedStates = {names, Quality::Exact, now};
    }
    return figures;
}

TableSql PgTableReader::describe() const
{
    const QueueTable& table = m_table;
    const Layout& layout = table.layout;
    QStringList periodic;
    for (const SqlPart& query : {layout.status.scheduler, layout.status.supervisor}) {
        if (query)
            periodic << query.text + ';';
    }
    const SqlPieces wholeTable{{"limit", "50000"}, {"scannable", "true"}};
    return {rowPieces(table),
            layout.jobs.unfinished ? layout.jobs.unfinished.text : layout.jobs.ready.text,
            periodic.join('\n'),
            layout.fetch.order ? fetchStatement(table, "{in_queue}", layout.fetch.order.text) : QString(),
            fillSql(layout.status.blocked.text, wholeTable),
            fillSql(layout.status.unaccounted.text, wholeTable),
            layout.status.lastWrite.text,
            table.operations};
}

} // namespace qs
