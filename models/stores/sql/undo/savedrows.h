#pragma once

#include "models/stores/sql/operations/jobrows.h"
#include "models/stores/sql/undo/blockfile.h"

namespace qs {

/// One job as it was before an operation, and how to tell that nothing has touched it since.
/// A clone saves each copy instead, as it was made.
struct SavedJob {
    JobImage before;
    QString digestAfter;
    /// The new row that took its place, where the operation made one; or the job that a copy was made from.
    QString madeQueue;
    QString madeId;
    QString madeDigest;

    bool wasDeleted() const { return digestAfter == JobRows::digestOfNothing(before.parts.size()); }
};

/// The jobs of one transaction.
struct SavedBatch {
    QString table;
    QString queue;
    ImageColumns columns;
    std::vector<SavedJob> jobs;
};

/// The rows that a run was about to change. Only its UndoLog says whether it did. A batch is known by its offset.
class SavedRows
{
public:
    SavedRows(const QString& path, QIODevice::OpenMode mode) : m_file(path, mode) {}

    /// It is on the disk when this returns. Throws an Error otherwise.
    qint64 append(const SavedBatch& batch);
    SavedBatch at(qint64 offset);
    /// Moves the offset past it. Empty at the end.
    std::optional<SavedBatch> next(qint64& offset);

private:
    BlockFile m_file;
};

} // namespace qs
