#pragma once

#include "models/stores/sql/search/jobsql.h"
#include "models/stores/storesession.h"

namespace qs {

/// Some of a table's rows, as a FROM item and a condition.
struct RowRange {
    QString from;
    QString where = "true";
};

/// Goes through a table or a partition from its newest end, in ranges that each take a short time.
class TableCursor
{
public:
    static constexpr double rowsPerPage = 30;
    static constexpr double firstRows = 10'000;

    virtual ~TableCursor() = default;

    bool isAtEnd() const { return m_top <= m_bottom; }
    double fractionDone() const;
    /// In pages, or the like.
    double weight() const { return m_weight; }

    /// The next range. It is given again until the cursor is moved on.
    virtual RowRange range(StoreSession& session) = 0;
    /// Moves past that range, and sizes the next by the time that this one took.
    virtual void moveOn(Seconds took);
    /// After a range ran out of time. Returns false if it cannot be smaller.
    bool narrow();
    /// Starts on the pages that were added since it began, where an update may have moved a row. Returns whether there
    /// are any.
    virtual bool turnToNewPages(StoreSession&) { return false; }

protected:
    TableCursor(qint64 bottom, qint64 top, double weight, double width)
        : m_bottom(bottom), m_top(top), m_firstTop(top), m_weight(std::max(weight, 1.0)), m_width(width)
    {
    }

    qint64 rangeBottom() const;

    /// What is left is from the bottom up to, but not including, the top.
    qint64 m_bottom;
    qint64 m_top;
    qint64 m_firstTop;
    double m_weight;
    double m_width;
};

using TableCursors = std::vector<std::unique_ptr<TableCursor>>;

/// One cursor, over an integer that grows with each row. Without a number of pages, it is weighed by the ids.
TableCursors cursorsById(StoreSession& session, const QueueTable& table, const QString& id,
                         std::optional<double> pages = {});

} // namespace qs
