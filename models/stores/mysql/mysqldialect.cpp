#include "models/stores/mysql/mysqldialect.h"

#include "models/figures/format.h"
#include "models/stores/sql/catalog.h"
#include "models/stores/sql/readers/attemptreader.h"
#include "models/stores/sql/search/tablecursor.h"

namespace qs {

namespace {

/// Its top counts rows, of which it has only an estimate.
class TextIdCursor : public TableCursor
{
public:
    TextIdCursor(const JobSql& sql, qint64 rows, double pages)
        : TableCursor(0, std::max<qint64>(rows, 1), pages, firstRows), m_sql(sql)
    {
    }

    RowRange range(StoreSession& session) override
    {
        const QString& table = m_sql.table().reference;
        const QString left = m_lastId.isNull() ? "true" : m_sql.id() + " < " + m_sql.literals({m_lastId});
        const DbRows end =
            session.read({sqlFile("mysql/range_end", {{"id", m_sql.id()},
                                                      {"table", table},
                                                      {"left", left},
                                                      {"rows", QString::number(static_cast<qint64>(m_width))}})});
        m_rangeEnd = end.empty() ? QString() : end[0].values().at(0);
        return {table, end.empty() ? left : say("%1 AND %2 >= %3", left, m_sql.id(), m_sql.literals({m_rangeEnd}))};
    }

    void moveOn(Seconds took) override
    {
        TableCursor::moveOn(took);
        m_lastId = m_rangeEnd;
        m_top = m_lastId.isNull() ? m_bottom : std::max(m_top, m_bottom + 1);
    }

private:
    JobSql m_sql;
    /// The last id that was read, and the last of the range. Null at either end.
    QString m_lastId;
    QString m_rangeEnd;
};

TableCursors mySqlCursors(StoreSession& session, const JobSql& sql)
{
    const QueueTable& table = sql.table();
    const SqlPieces names{{"table", sql.literals({table.bareName})},
                          {"id", sql.literals({table.layout.jobs.id ? table.layout.jobs.id.text : "id"})}};
    TableCursors cursors;
    for (const DbRow& size : session.read({sqlFile("mysql/job_table_size", names)})) {
        const double pages = size.number("pages").value_or(0);
        if (size.flag("has_serial_id"))
            return cursorsById(session, table, sql.id(), pages);
        cursors.push_back(std::make_unique<TextIdCursor>(sql, size.integer("row_estimate"), pages));
    }
    return cursors;
}

/// Whether a backslash is an escape depends on sql_mode; hexadecimal reads the same in all.
QString mySqlLiteral(const QString& text)
{
    return say("_utf8mb4 X'%1'", QString::fromLatin1(text.toUtf8().toHex()));
}

/// It knows zones only if they were loaded.
QString mySqlTime(bool hasNoZone, const QString& zone)
{
    return hasNoZone ? say("(UTC_TIMESTAMP(6) + INTERVAL %1 SECOND)", secondsAheadOfUtc(zone)) : "NOW(6)";
}

} // namespace

const SqlDialect& mySqlDialect()
{
    static const SqlDialect dialect{
        .identifier = [](const QString& name) -> QString { return '`' + QString(name).replace('`', "``") + '`'; },
        .literal = mySqlLiteral,
        .textType = "char",
        .currentTime = mySqlTime,
        .secondsBetween = "(TIMESTAMPDIFF(MICROSECOND, %1, %2) / 1e6)",
        .likeInAnyCase = "lower(%1) LIKE lower(%2) ESCAPE '!'",
        .random = "rand()",
        .comparesLoosely = true,
        .catalog = [](const auto&) { return columnsCatalogQuery(Dialect::MySql, "timestamp"); },
        .attempts = portableAttemptsSql,
        .cursors = mySqlCursors,
        .beforeBatches = "mysql/before_batches",
    };
    return dialect;
}

} // namespace qs
