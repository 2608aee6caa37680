#pragma once

#include "models/stores/sql/search/jobsql.h"

#include <QRegularExpression>

namespace qs {

/// One operation of a description, bound to a table of jobs.
class OperationSql
{
public:
    OperationSql(const JobTable& jobs, JobOperation operation)
        : sql(jobs), description(jobs.operations.at(operation)), m_pieces(jobs.table.placeholders())
    {
    }

    QString applies() const { return bound(description.where.orElse("true")); }
    QString held() const { return bound(description.held.orElse(sql.table().layout.jobs.running.orElse("false"))); }
    /// Empty if the row's lock is enough.
    QString claim() const { return sql.table().layout.listing.claim.orElse({}); }
    bool mayDelete() const { return !description.changedColumns; }
    /// It is one UPDATE, of the jobs' own rows and no others.
    bool isOneUpdate() const
    {
        static const QRegularExpression update(R"(\A\s*UPDATE \{table\}\s+SET\s(?!.*\{ids\}).*\sWHERE \{jobs\}\s*\z)",
                                               QRegularExpression::DotMatchesEverythingOption);
        return description.statements.size() == 1 && description.statements.front().contains(update);
    }

    /// Fills in one of its statements or conditions, for these jobs of a queue.
    QString filled(const QString& text, const QString& queue, const QStringList& ids = {}) const
    {
        return bound(text,
                     {{"queue", sql.literals({queue})}, {"jobs", sql.among(queue, ids)}, {"ids", sql.literals(ids)}});
    }
    QStringList filled(QStringList statements, const QString& queue, const QStringList& ids) const
    {
        for (QString& statement : statements)
            statement = filled(statement, queue, ids);
        return statements;
    }
    /// With the description's own placeholders only.
    QString bound(const QString& text, SqlPieces more = {}) const
    {
        more.insert(m_pieces);
        return fillSql(text, more);
    }

    JobSql sql;
    const OperationDescription& description;

private:
    SqlPieces m_pieces;
};

} // namespace qs
