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
    /// One for each stretch that the table is stored in. Throws an SqlError.
    static std::vector<TableCursor> over(StoreSession& session, const JobSql& sql);

    bool isAtEnd() const { return m_top <= m_bottom; }
    double fractionDone() const;
    /// In pages, or the like.
    double weight() const { return m_weight; }

    /// The next range. It is given again until the cursor is moved on.
    RowRange range(StoreSession& session);
    /// Moves past that range, and sizes the next by the time that this one took.
    void moveOn(Seconds took);
    /// After a range ran out of time. Returns false if it cannot be smaller.
    bool narrow();
    /// Starts on the pages that were added since it began, where an update may have moved a row. Returns whether there
    /// are any.
    bool turnToNewPages(StoreSession& session);

private:
    enum Order { ById, ByPage, ByPageOn13, ByTextId };

    TableCursor(const JobSql& sql, Order order, QString source, qint64 bottom, qint64 top, double weight);
    qint64 rangeBottom() const;

    JobSql m_sql;
    Order m_order;
    /// The partition, or the id's expression.
    QString m_source;
    /// What is left is from the bottom up to, but not including, the top.
    qint64 m_bottom;
    qint64 m_top;
    qint64 m_firstTop;
    double m_weight;
    double m_width;
    /// With ids of text: the last one read, and the last of the range. Null at either end.
    QString m_lastId;
    QString m_rangeEnd;
};

} // namespace qs
