#include "models/stores/sql/portablereader.h"

#include "models/stores/sql/readers/portablerows.h"
#include "models/stores/sql/readers/sqlcounter.h"

namespace qs {

PortableTableReader::PortableTableReader(QueueTable table, const LibraryHooks& libraries)
    : TableReader(std::move(table), std::make_unique<SqlCounter>(), libraries)
{
}

void PortableTableReader::prepare(Round& round, const Changes& changes)
{
    const size_t before = round.requests.size();
    m_queues.prepare(round, m_table, changes, changes, {});
    const bool isCounting = round.requests.size() > before;
    // Each statement that fails may take a round trip.
    if (isLocked())
        return;
    m_status.prepare(round, m_table, changes);
    m_registry.prepare(round, m_table, changes);
    m_blocked.prepare(round, m_table, changes, true);
    m_clock.prepare(round, m_table, changes);
    if (!isCounting && hasStarted())
        prepareDetails(round, changes, m_queues.latest(m_table, round));
}

void PortableTableReader::prepareDetails(Round& round, const Changes& changes, const std::vector<QueueStats>& queues)
{
    qint64 unfinished = 0;
    for (const QueueStats& queue : queues)
        unfinished += jobsSeen(queue.ready) + jobsSeen(queue.scheduled) + jobsSeen(queue.running);
    std::vector<StateFilter> states = StateFilter::allOf(m_table.layout);
    std::erase_if(states, [](const StateFilter& each) { return each.state == StateFilter::Failed; });

    m_attempts.prepare(round, m_table, changes, queues, states, false, true);
    m_mix.prepare(round, m_table, changes, queues, states, false);
    if (m_table.hasSerialId) {
        m_highestId.offer(
            round, changes.withoutProof(),
            [this] {
                return rowsQuery({sqlFile("jobs/id_ends", {{"id", "id"}, {"table", m_table.reference}})});
            },
            [this](const DbRows& rows, const Reply& reply) {
                // A table that is empty has lost sight of its ids.
                m_lastId = std::max(m_lastId, rows.at(0).integer("highest"));
                if (m_lastId > 0)
                    m_inserts = m_idMeter.add(m_lastId, reply.at);
            });
    }
    m_times.prepareByIds(round, m_table, changes, unfinished);
    prepareErrors(round, changes, queues, true, [this] {
        SqlPieces pieces = portableRowPieces(m_table);
        pieces["newest_first"] = m_table.hasSerialId ? "ORDER BY id DESC" : "";
        return rowsQuery({sqlFile("portable/common_errors", pieces)});
    });
}

TableFigures PortableTableReader::figures(Instant now, std::vector<BlindSpot>& blindSpots)
{
    TableFigures figures = counted(statsWithoutCounters(m_table.system, m_table.name), now, blindSpots);
    figures.stats.columns = m_table.columns;
    figures.stats.indexes = decltype(figures.stats.indexes)::unavailable(notReadReason.toString());

    figures.queues.absent.fetch = Reading<FetchCost>::notApplicable("on this store it is not measured for every queue");
    for (QueueStats& queue : figures.queues.listed)
        queue.fetch = figures.queues.absent.fetch;
    addDetails(figures, now, blindSpots);
    figures.stats.inserts = m_inserts;
    return figures;
}

std::unique_ptr<TableReader> PortableReader::readerFor(const QueueTable& table) const
{
    return std::make_unique<PortableTableReader>(table, m_setup.libraries);
}

void PortableReader::prepare(Round& round)
{
    m_server.offer(round, {}, [this] { return rowsQuery({sqlFile(dialectName(m_dialect) + "/server")}); });
    if (!m_server.ranIn(round))
        return;
    const DbRow server = m_server.answer().isKnown() ? m_server.answer()->at(0) : DbRow::empty();

    const Changes schema{.commits = server.maybeInteger("schema_version")};
    m_discovery.shortestGap = schema.commits ? 0s : 4s;
    offerDiscovery(round, schema);
    adoptTables();
    for (PortableTableReader* reader : readers<PortableTableReader>()) {
        reader->prepare(round, {.commits = server.maybeInteger("data_version"),
                                .isUrgent = round.urgentTables.contains(reader->table().mainTable)});
    }
    prepareServer(round, server);
}

Sample PortableReader::sample(Instant now)
{
    const Reading<DbRows>& server = m_server.answer();
    Sample sample{.server = server.isKnown() ? Reading<ServerInfo>(m_describe(server->at(0).values()), Quality::Exact,
                                                                   server.readAt())
                                             : Reading<ServerInfo>::unavailable(server.reason())};
    if (!addDiscovery(sample))
        return sample;
    std::vector<TableFigures> tables;
    for (PortableTableReader* reader : readers<PortableTableReader>())
        tables.push_back(reader->figures(now, sample.blindSpots));
    addTables(std::move(tables), sample);
    completeServer(sample, now);
    return sample;
}

} // namespace qs
