#include "models/stores/sql/search/tablecursor.h"

#include "models/figures/format.h"
#include "models/stores/sql/dialect.h"

namespace qs {

namespace {

constexpr Seconds stepTime = 100ms;
constexpr double rowsPerPage = 30;

/// "(P,1)" and so on, for every place that a page of 8 kB can have.
QString placesOnPage()
{
    QStringList places;
    for (int place = 1; place <= 291; ++place)
        places << say("(P,%1)", place);
    return quoteLiteral(arrayParameter(places));
}

} // namespace

TableCursor::TableCursor(const JobSql& sql, Order order, QString source, qint64 bottom, qint64 top, double weight)
    : m_sql(sql), m_order(order), m_source(std::move(source)), m_bottom(bottom), m_top(top), m_firstTop(top),
      m_weight(std::max(weight, 1.0)), m_width(order == ById || order == ByTextId ? 10'000 : 10'000 / rowsPerPage)
{
}

std::vector<TableCursor> TableCursor::over(StoreSession& session, const JobSql& sql)
{
    const QueueTable& table = sql.table();
    const auto byId = [&](const QString& id, std::optional<double> weight = {}) {
        const DbRow ends = session.read({sqlFile("jobs/id_ends", {{"id", id}, {"table", table.reference}})}).at(0);
        const qint64 lowest = ends.integer("lowest");
        const qint64 top = ends.isNull("highest") ? lowest : ends.integer("highest") + 1;
        return std::vector{
            TableCursor(sql, ById, id, lowest, top,
                        weight.value_or((static_cast<double>(top) - static_cast<double>(lowest)) / rowsPerPage))};
    };
    if (table.dialect == Dialect::Sqlite)
        return byId(quoteIdentifier(table.bareName) + ".rowid");

    const QString column = table.layout.jobs.id ? table.layout.jobs.id.text : "id";
    const DbRows stretches = session.read({sqlFile(
        dialectName(table.dialect) + "/job_table_size",
        {{"table", sql.literals({table.dialect == Dialect::MySql ? table.bareName : table.reference})},
         {"id", sql.literals({column})},
         {"partitions", sqlFile("postgres/partitions",
                                {{"roots", say("ARRAY[%1::regclass::oid]", quoteLiteral(table.reference))}})}})});
    double pages = 0;
    for (const DbRow& row : stretches)
        pages += row.number("pages").value_or(0);
    if (!stretches.empty() && stretches[0].flag("has_serial_id"))
        return byId(sql.id(), pages);

    std::vector<TableCursor> cursors;
    for (const DbRow& row : stretches) {
        if (table.dialect == Dialect::MySql)
            cursors.push_back({sql, ByTextId, sql.id(), 0, std::max<qint64>(row.integer("row_estimate"), 1), pages});
        else
            cursors.push_back({sql, row.flag("scans_ranges") ? ByPage : ByPageOn13, row.text("name"), 0,
                               row.integer("pages"), row.number("pages").value_or(0)});
    }
    return cursors;
}

double TableCursor::fractionDone() const
{
    const auto above = [&](qint64 place) { return static_cast<double>(place) - static_cast<double>(m_bottom); };
    return isAtEnd() || m_top > m_firstTop ? 1 : 1 - above(m_top) / above(m_firstTop);
}

qint64 TableCursor::rangeBottom() const
{
    const bool takesRest = m_width >= static_cast<double>(m_top) - static_cast<double>(m_bottom);
    return takesRest ? m_bottom : m_top - static_cast<qint64>(m_width);
}

RowRange TableCursor::range(StoreSession& session)
{
    const QueueTable& table = m_sql.table();
    if (m_order == ById)
        return {table.reference, say("%1 >= %2 AND %1 < %3", m_source, rangeBottom(), m_top)};
    if (m_order == ByTextId) {
        const QString left = m_lastId.isNull() ? "true" : m_source + " < " + m_sql.literals({m_lastId});
        const DbRows end = session.read({say("SELECT %1 AS id FROM %2 WHERE %3 ORDER BY 1 DESC LIMIT 1 OFFSET %4",
                                             m_source, table.reference, left, static_cast<qint64>(m_width))});
        m_rangeEnd = end.empty() ? QString() : end[0].values().at(0);
        return {table.reference,
                end.empty() ? left : say("%1 AND %2 >= %3", left, m_source, m_sql.literals({m_rangeEnd}))};
    }
    static const QString places = placesOnPage();
    return {sqlFile(m_order == ByPage ? "postgres/job_pages_14" : "postgres/job_pages_13",
                    {{"partition", m_source},
                     {"alias", quoteIdentifier(table.bareName)},
                     {"first", QString::number(rangeBottom())},
                     {"end", QString::number(m_top)},
                     {"places", places}})};
}

void TableCursor::moveOn(Seconds took)
{
    m_top = rangeBottom();
    if (m_order == ByTextId) {
        // The number of rows is only an estimate.
        m_lastId = m_rangeEnd;
        m_top = m_lastId.isNull() ? m_bottom : std::max(m_top, m_bottom + 1);
    }
    m_width = std::max(m_width * std::clamp(stepTime / std::max<Seconds>(took, 1ms), 0.25, 3.0), 1.0);
}

bool TableCursor::narrow()
{
    const double width = static_cast<double>(m_top) - static_cast<double>(rangeBottom());
    m_width = std::max(width / 16, 1.0);
    return width > 1;
}

bool TableCursor::turnToNewPages(StoreSession& session)
{
    if (m_order != ByPage && m_order != ByPageOn13)
        return false;
    m_bottom = m_firstTop;
    m_top =
        session
            .read({"SELECT pg_relation_size($1::regclass) / current_setting('block_size')::int AS pages", {m_source}})
            .at(0)
            .integer("pages");
    // The last page may have had room.
    m_bottom = std::max<qint64>(m_bottom - 1, 0);
    return !isAtEnd();
}

} // namespace qs
