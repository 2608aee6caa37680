#include "models/stores/mysql/mysqlreader.h"

#include "models/stores/mysql/fetchreader.h"

namespace qs {

namespace {

class MySqlTableReader : public PortableTableReader
{
public:
    using PortableTableReader::PortableTableReader;

    TableFigures figures(Instant now, std::vector<BlindSpot>& blindSpots) override
    {
        TableFigures figures = PortableTableReader::figures(now, blindSpots);
        m_fetch.complete(figures.stats, figures.queues.listed, now);
        return figures;
    }

private:
    void prepareDetails(Round& round, const Changes& changes, const std::vector<QueueStats>& queues) override
    {
        PortableTableReader::prepareDetails(round, changes, queues);
        m_fetch.prepare(round, m_table, changes, queues);
    }

    MySqlFetchReader m_fetch;
};

} // namespace

ServerInfo describeMySql(const QStringList& row, const Endpoint& endpoint)
{
    return {.product = row[0].contains("MariaDB") ? "MariaDB" : "MySQL",
            .version = row[0].section('-', 0, 0),
            .database = endpoint.database,
            .identity = row[1] + '/' + endpoint.database,
            .role = row[3],
            .isStandby = row[2] != u"0" && row[2] != u"OFF"};
}

MySqlReader::MySqlReader(const Endpoint& endpoint, ReadSetup setup)
    : PortableReader(Dialect::MySql, std::move(setup),
                     [endpoint](const QStringList& row) { return describeMySql(row, endpoint); })
{
}

std::unique_ptr<TableReader> MySqlReader::readerFor(const QueueTable& table) const
{
    return std::make_unique<MySqlTableReader>(table, m_setup.libraries);
}

void MySqlReader::prepareServer(Round& round, const DbRow& server)
{
    const bool isAnyLocked = std::ranges::any_of(readers<TableReader>(), &TableReader::isLocked);
    m_sessions.prepare(round, server.text("version").contains("MariaDB"), isAnyLocked);
    QStringList names;
    for (const QueueTable& table : tables())
        names << table.name;
    if (names.isEmpty() || isAnyLocked)
        return;
    m_ids.prepare(round, names);
    m_statements.prepare(round);
    m_surroundings.prepare(round, {}, tables());
}

void MySqlReader::completeServer(Sample& sample, Instant now)
{
    sample.store = {.evidence = "mysql/evidence",
                    .noQueueHint = portableNoQueueHint,
                    .widenColumn = "ALTER TABLE %1 MODIFY %2 BIGINT UNSIGNED NOT NULL AUTO_INCREMENT;",
                    .wideningCost = "That copies the table and blocks writes meanwhile.",
                    .hasSequences = false,
                    .namesEveryLockHolder = false};
    if (!sample.server.isKnown())
        return;
    sample.serverHealth = ServerHealth::notApplicable("only PostgreSQL shows this");
    sample.serverHealth->sequences = m_ids.sequences(sample.blindSpots);
    m_sessions.complete(sample, now);
    addActivity(sample);
    sample.surroundings = m_surroundings.surroundings();
}

} // namespace qs
