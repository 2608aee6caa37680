#include "models/stores/postgres/pgsearch.h"

#include "models/figures/format.h"

#include <QJsonArray>
#include <QJsonObject>

namespace qs {

namespace {

/// "(P,1)" and so on, for every place that a page of 8 kB can have.
QString placesOnPage()
{
    QStringList places;
    for (int place = 1; place <= 291; ++place)
        places << say("(P,%1)", place);
    return quoteLiteral(arrayParameter(places));
}

class PageCursor : public TableCursor
{
public:
    /// The row is one of job_table_size.sql.
    PageCursor(const QueueTable& table, const DbRow& partition)
        : TableCursor(0, partition.integer("pages"), partition.number("pages").value_or(0), firstRows / rowsPerPage),
          m_partition(partition.text("name")), m_alias(quoteIdentifier(table.bareName)),
          m_scansRanges(partition.flag("scans_ranges"))
    {
    }

    RowRange range(StoreSession&) override
    {
        static const QString places = placesOnPage();
        return {sqlFile(m_scansRanges ? "postgres/job_pages_14" : "postgres/job_pages_13",
                        {{"partition", m_partition},
                         {"alias", m_alias},
                         {"first", QString::number(rangeBottom())},
                         {"end", QString::number(m_top)},
                         {"places", places}})};
    }

    bool turnToNewPages(StoreSession& session) override
    {
        // The last page may have had room.
        m_bottom = std::max<qint64>(m_firstTop - 1, 0);
        m_top = session.read({sqlFile("postgres/relation_pages"), {m_partition}}).at(0).integer("pages");
        return !isAtEnd();
    }

private:
    QString m_partition;
    QString m_alias;
    bool m_scansRanges;
};

} // namespace

TableCursors postgresCursors(StoreSession& session, const JobSql& sql)
{
    const QueueTable& table = sql.table();
    const QString name = quoteLiteral(table.reference);
    const DbRows partitions = session.read({sqlFile(
        "postgres/job_table_size",
        {{"table", name},
         {"id", quoteLiteral(table.layout.jobs.id ? table.layout.jobs.id.text : "id")},
         {"partitions", sqlFile("postgres/partitions", {{"roots", say("ARRAY[%1::regclass::oid]", name)}})}})});
    TableCursors cursors;
    double pages = 0;
    for (const DbRow& row : partitions) {
        cursors.push_back(std::make_unique<PageCursor>(table, row));
        pages += row.number("pages").value_or(0);
    }
    if (!partitions.empty() && partitions[0].flag("has_serial_id"))
        return cursorsById(session, table, sql.id(), pages);
    return cursors;
}

Query<bool> isCheapOnPostgres(const QueueTable& table, const QString& where)
{
    // In the planner's units: about a tenth of a second.
    constexpr double cheapCost = 15'000;
    return {{{{say("EXPLAIN (FORMAT JSON) SELECT FROM %1 WHERE %2", table.reference, where)}}}, [](const Reply& reply) {
                const QJsonValue plan = reply.rows().at(0).json("QUERY PLAN")[0]["Plan"];
                return plan["Total Cost"].toDouble() + plan["Plan Rows"].toDouble() / 4 < cheapCost;
            }};
}

} // namespace qs
