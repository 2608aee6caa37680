#pragma once

#include "models/actions/jobs/jobrows.h"

#include <QFile>
#include <QLockFile>

namespace qs {

/// One job as it was before an operation, and how to tell that nothing has touched it since.
struct SavedJob {
    JobImage before;
    QString digestAfter;
    /// The new row that took its place, where the operation made one.
    QString madeQueue;
    QString madeId;
    QString madeDigest;
};

/// The jobs of one transaction.
struct SavedBatch {
    QString table;
    QString queue;
    ImageColumns columns;
    std::vector<SavedJob> jobs;
};

/// What an undo file is about.
struct UndoRecord {
    /// Of the file, without its ending.
    QString path;
    Instant at;
    JobOperation operation = JobOperation::Retry;
    /// A digest of the filter, by which a run finds the one that it resumes.
    QString filter;
    QString summary;
    QStringList queues;
    /// The journal's ids of the run, and of those that resumed it.
    QStringList runs;
    bool isFinished = false;
    bool isUndone = false;
    /// Why no rows were saved; empty if they were.
    QString whyNoUndo;
};

/// The rows that operations on one database have changed, in files that only this user can read.
class UndoStore
{
public:
    static constexpr int format = 1;
    static constexpr qint64 largestRun = qint64(256) << 20;
    static constexpr qint64 largestTotal = qint64(1) << 30;
    static constexpr Seconds longestKept = 7 * 24h;

    /// Takes ServerInfo::identity. Deletes the files, of any database, that are past the limits.
    explicit UndoStore(const QString& database);

    /// The latest first. Throws an Error if one cannot be read.
    std::vector<UndoRecord> records() const;
    /// With a path for a new file.
    UndoRecord newRecord() const;
    static void save(const UndoRecord& record);

private:
    QString m_prefix;
};

/// The saved rows of one record. While it is open, no other process can write or undo them.
class UndoFile
{
public:
    /// Throws an Error if it is in use or cannot be opened.
    UndoFile(const UndoRecord& record, QIODevice::OpenMode mode);

    static bool isInUse(const UndoRecord& record);

    /// It is on the disk when this returns. Throws an Error otherwise.
    void append(const SavedBatch& batch);
    void forEachBatch(const std::function<void(const SavedBatch&)>& take);
    void remove() { m_file.remove(); }

private:
    QLockFile m_lock;
    QFile m_file;
};

} // namespace qs
