#pragma once

#include "models/actions/jobs/operationsql.h"
#include "models/db/sqllink.h"

namespace qs {

/// What is stored of one job, each value as an SQL literal.
struct JobImage {
    QString id;
    QStringList row;
    /// For each JobPart: the value that its rows refer to, and those rows.
    QStringList partKeys;
    std::vector<TextRows> parts;
};

/// The columns that an image's values belong to: the job's own, then each part's.
using ImageColumns = std::vector<QStringList>;

/// Locks, reads and writes back the rows of jobs, inside a transaction that the caller has begun.
class JobRows
{
public:
    /// Reads the tables' columns.
    JobRows(SqlLink& link, const OperationSql& operation);

    const OperationSql& operation() const { return m_operation; }
    ImageColumns columns() const;

    /// Locks those that meet the condition and that no worker holds, and reads them. It never waits for a row.
    std::vector<JobImage> lock(const QString& queue, const QStringList& ids, const QString& condition);
    /// The ids of those that meet the condition.
    QStringList idsWhere(const QString& queue, const QStringList& ids, const QString& condition);
    /// For each of these, a digest that changes when its row or its parts do. Only their ids and part keys are used.
    QStringList digests(const QString& queue, const std::vector<JobImage>& jobs);
    /// The statements that make a job as it was. `now` is null if its row is gone.
    QStringList restoring(const QString& queue, const JobImage& before, const JobImage* now) const;

private:
    struct StoredTable {
        QString reference;
        QStringList columns;
        /// The expression that reads each.
        QStringList readers;
    };

    StoredTable describe(const QString& reference, const QString& bareName);
    std::vector<JobImage> readRows(const QString& where, bool locks);
    void readParts(std::vector<JobImage>& jobs);
    QStringList asLiterals(QStringList values) const;
    QString insertInto(const StoredTable& table, const TextRows& rows) const;

    SqlLink& m_link;
    OperationSql m_operation;
    /// With only the columns that the operation may change.
    StoredTable m_table;
    QString m_digestReader;
    std::vector<StoredTable> m_parts;
};

} // namespace qs
