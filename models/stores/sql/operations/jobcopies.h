#pragma once

#include "models/stores/sql/operations/jobselection.h"
#include "models/stores/sql/operations/jobtask.h"

namespace qs {

/// The statement that copies the job that `job` is the condition for, and returns the copy's id. Both arguments are
/// SQL.
QString copyStatement(const JobRows& rows, const QString& job, const QString& newId);

/// Enqueues a copy of each of these jobs that meets the condition, in the open transaction. Returns each copy's
/// original, by the copy's id.
QHash<QString, QString> copyJobs(const JobContext& context, JobRows& rows, const JobChunk& batch,
                                 const QString& condition, const std::vector<FieldEdit>& edits);
/// The statements that take copies away again, with all their rows.
QStringList removingCopies(const JobRows& rows, const QString& queue, const QStringList& ids);

/// The jobs that a run has copied or may have, and their copies, each as JobSelection::keyOf().
QSet<QString> jobsCopiedBy(const UndoRecord& record);

} // namespace qs
