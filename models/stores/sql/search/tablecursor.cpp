#include "models/stores/sql/search/tablecursor.h"

#include "models/figures/format.h"

namespace qs {

namespace {

class IdCursor : public TableCursor
{
public:
    IdCursor(QString table, QString id, qint64 lowest, qint64 top, double weight)
        : TableCursor(lowest, top, weight, firstRows), m_table(std::move(table)), m_id(std::move(id))
    {
    }

    RowRange range(StoreSession&) override
    {
        return {m_table, say("%1 >= %2 AND %1 < %3", m_id, rangeBottom(), m_top)};
    }

private:
    QString m_table;
    QString m_id;
};

} // namespace

TableCursors cursorsById(StoreSession& session, const QueueTable& table, const QString& id, std::optional<double> pages)
{
    const DbRow ends = session.read({sqlFile("jobs/id_ends", {{"id", id}, {"table", table.reference}})}).at(0);
    const qint64 lowest = ends.integer("lowest");
    const qint64 top = ends.isNull("highest") ? lowest : ends.integer("highest") + 1;
    const double ids = static_cast<double>(top) - static_cast<double>(lowest);
    TableCursors cursors;
    cursors.push_back(
        std::make_unique<IdCursor>(table.reference, id, lowest, top, pages.value_or(ids / TableCursor::rowsPerPage)));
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

bool TableCursor::narrow()
{
    const double width = static_cast<double>(m_top) - static_cast<double>(rangeBottom());
    m_width = std::max(width / 16, 1.0);
    return width > 1;
}

void TableCursor::moveOn(Seconds took)
{
    constexpr Seconds stepTime = 100ms;
    m_top = rangeBottom();
    m_width = std::max(m_width * std::clamp(stepTime / std::max<Seconds>(took, 1ms), 0.25, 3.0), 1.0);
}

} // namespace qs
