#pragma once

#include "models/stores/sql/operations/jobtask.h"
#include "models/stores/sql/undo/undolog.h"

namespace qs {

/// One job in this many is a witness. They are spread over the batch, since workers take its jobs in some order.
qsizetype witnessSpacing(qsizetype jobs);

/// Logs the open transaction, which has changed jobs of that queue. It comes with its batch, jobs and witnesses.
void logTransaction(JobContext& context, UndoLog& log, const JobRows& rows, const QString& queue,
                    LoggedTransaction transaction);
/// Logs a transaction that is about to change these jobs, which it has locked. `change` runs its statements, and gives
/// the batch's offset and the jobs' places in it.
void changeAndLog(JobContext& context, UndoLog& log, JobRows& rows, const QString& queue,
                  const std::vector<JobImage>& jobs, const std::function<LoggedTransaction()>& change);

/// Asks the server how each transaction ended whose COMMIT was never answered. What it cannot prove stays unsettled.
void settle(JobContext& context, const UndoRecord& record, UndoLog& log);
/// The same for every run on this server. The rows are the evidence, so this comes before any operation on them.
void settleEveryRun(JobContext& context);

} // namespace qs
