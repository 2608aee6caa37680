#include "models/stores/sql/tablereader.h"

#include "models/stores/sql/readers/portablerows.h"
#include "models/stores/sql/readers/sqlcounter.h"
#include "models/text/secrets.h"

namespace qs {

SqlTableReader::SqlTableReader(QueueTable table, std::unique_ptr<LibraryReader> library)
    : m_table(std::move(table)), m_queues(std::make_unique<SqlCounter>()), m_status(std::move(library))
{
}

void SqlTableReader::prepare(Round& round, const Changes& changes)
{
    const size_t before = round.requests.size();
    m_queues.prepare(round, m_table, changes, changes, {});
    const bool isCounting = round.requests.size() > before;
    // On MySQL each statement that fails takes a round trip.
    if (isLocked())
        return;
    m_status.prepare(round, m_table, changes);
    m_registry.prepare(round, m_table, changes);
    m_blocked.prepare(round, m_table, changes, true);
    m_clock.prepare(round, m_table, changes);
    if (!isCounting && hasStarted())
        prepareDetails(round, changes);
}

void SqlTableReader::prepareDetails(Round& round, const Changes& changes)
{
    const JobColumns& jobs = m_table.layout.jobs;
    const std::vector<QueueStats> queues = m_queues.latest(m_table, round);
    qint64 unfinished = 0;
    qint64 failed = 0;
    for (const QueueStats& queue : queues) {
        unfinished += jobsSeen(queue.ready) + jobsSeen(queue.scheduled) + jobsSeen(queue.running);
        failed += jobsSeen(queue.failed);
    }
    std::vector<StateFilter> states;
    for (const WaitingKind& kind : m_table.layout.waitingKinds())
        states.push_back({StateFilter::Waiting, kind});
    if (jobs.running)
        states.push_back({StateFilter::Running, {jobs.running.orElse({})}});

    m_attempts.prepare(round, m_table, changes, queues, states, false);
    m_times.prepareByIds(round, m_table, changes, unfinished);
    if (m_table.dialect == Dialect::MySql)
        m_fetch.prepare(round, m_table, changes, queues);
    if (failed == 0 || !jobs.error)
        return m_errors.forget();
    m_errors.offer(round, changes, [this] {
        SqlPieces pieces = portableRowPieces(m_table);
        pieces["newest_first"] = m_table.hasSerialId ? "ORDER BY id DESC" : "";
        return rowsQuery({sqlFile("portable/common_errors", pieces)});
    });
}

TableFigures SqlTableReader::figures(Instant now, std::vector<BlindSpot>& blindSpots)
{
    TableFigures figures{&m_table, statsWithoutCounters(m_table.system, m_table.name)};
    m_queues.noteQueues(m_table, m_blocked.queues(), now);
    figures.queues = m_queues.queues(m_table, now, figures.stats, blindSpots);
    figures.stats.columns = m_table.columns;
    m_status.complete(m_table, figures.stats, now, blindSpots);
    m_registry.complete(m_table, figures.stats, blindSpots);
    m_clock.complete(m_table, figures.stats);

    QHash<QString, std::vector<ErrorCount>> errors;
    for (const DbRow& row : m_errors.answer().valueOr({})) {
        errors[m_table.queueId(row.name("queue")).name].push_back(
            {maskSecrets(row.text("error")), row.integer("jobs"), row.integer("last_minute")});
    }
    const auto complete = [&](QueueStats& queue) {
        m_blocked.complete(m_table, queue, now);
        m_attempts.complete(m_table, queue, now);
        m_times.complete(m_table, queue, now);
        queue.errors = errors.value(queue.id.name);
        queue.fetch = Reading<FetchCost>::notApplicable("on this store it is not measured for every queue");
    };
    std::ranges::for_each(figures.queues.listed, complete);
    complete(figures.queues.absent);
    m_fetch.complete(figures.stats, figures.queues.listed, now);
    m_blocked.addBlindSpots(m_table, blindSpots);
    m_attempts.addBlindSpots(m_table, blindSpots);
    noteFailure(m_errors, "the errors", m_table, blindSpots);
    return figures;
}

} // namespace qs
