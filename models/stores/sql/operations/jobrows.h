#pragma once

#include "models/stores/sql/operations/operationsql.h"
#include "models/stores/sql/sqllink.h"

namespace qs {

/// What is stored of one job, each value as an SQL literal.
struct JobImage {
    QString id;
    QStringList row;
    /// For each JobPart: the value that its rows refer to, and those rows.
    QStringList partKeys;
    std::vector<TextRows> parts;

    /// What is needed to find the job and its parts again.
    JobImage keys() const { return {.id = id, .partKeys = partKeys}; }
};

QStringList idsOf(const std::vector<JobImage>& jobs);

/// A job's row at one moment.
struct RowState {
    bool exists = false;
    /// Changes when the row or its parts do.
    QString digest;

    bool operator==(const RowState&) const = default;
};

/// A job that one statement has locked and changed.
struct UpdatedJob {
    JobImage image;
    /// Only some have it, since it costs the server as much as the lock.
    std::optional<RowState> before;
    RowState after;
};

/// The columns that an image's values belong to: the job's own, then each part's.
using ImageColumns = std::vector<QStringList>;

/// Locks, reads and writes back the rows of jobs, inside a transaction that the caller has begun.
class JobRows
{
public:
    /// Reads the tables' columns, and keeps to the saved ones if there are any. Throws an Error if those no longer fit,
    /// or if a table has no transactions.
    JobRows(SqlLink& link, const OperationSql& operation, const ImageColumns& saved);

    /// Of a job that is gone, with that many parts.
    static QString digestOfNothing(size_t parts);

    const OperationSql& operation() const { return m_operation; }
    ImageColumns columns() const;
    /// The same, and those that hold the payload.
    ImageColumns columnsWithPayload() const;
    /// All that can be written.
    const QStringList& tableColumns() const { return m_tableColumns; }
    /// A deleted job's id can go to a new job.
    bool reusesIds() const { return m_reusesIds; }

    /// Locks those that meet the condition and that no worker holds, and reads them. It never waits for a row.
    std::vector<JobImage> lock(const QString& queue, const QStringList& ids, const QString& condition);
    /// Locks those that meet the condition although a worker holds them, and returns their ids.
    QStringList lockHeld(const QString& queue, const QStringList& ids, const QString& condition);
    /// Whether the table and the operation allow lockAndUpdate().
    bool updatesInOneStatement() const;
    /// Like lock(), and runs the operation too. One job in `every` gets its state before.
    std::vector<UpdatedJob> lockAndUpdate(const QString& queue, const QStringList& ids, const QString& condition,
                                          qsizetype every);
    /// The ids of those that meet the condition.
    QStringList idsWhere(const QString& queue, const QStringList& ids, const QString& condition);
    /// Only their ids and part keys are used.
    std::vector<RowState> states(const QString& queue, const std::vector<JobImage>& jobs);
    /// Where ids are reused: a free one for each of these that a job in any queue has.
    QHash<QString, QString> newIdsForTaken(const QStringList& ids);
    JobImage withId(JobImage job, const QString& id) const;
    /// The statements that make a job as it was. `now` is null if its row is gone.
    QStringList restoring(const QString& queue, const JobImage& before, const JobImage* now) const;

private:
    struct StoredTable {
        QString reference;
        QStringList columns;
        /// The expression that reads each.
        QStringList readers;
        QStringList digestReaders;
        /// Its key, if a deleted row's value goes to a new row.
        QString reusedKey;
        /// An UPDATE can return its rows, and no trigger changes them afterwards.
        bool returnsFinalRows = false;
    };

    StoredTable describe(const QString& reference, const QString& bareName);
    QString freeAmong(const QString& queue, const QStringList& ids, const QString& condition) const;
    std::vector<JobImage> readRows(const QString& where, bool locks);
    void readParts(std::vector<JobImage>& jobs, QStringList StoredTable::*readers);
    QStringList asLiterals(QStringList values) const;
    QString insertInto(const StoredTable& table, const TextRows& rows) const;

    SqlLink& m_link;
    OperationSql m_operation;
    /// With only the columns that the operation may change.
    StoredTable m_table;
    QStringList m_tableColumns;
    /// What a row's digest is made from.
    QStringList m_watched;
    std::vector<StoredTable> m_parts;
    bool m_reusesIds = false;
};

} // namespace qs
