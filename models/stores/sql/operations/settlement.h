#pragma once

#include "models/stores/sql/operations/jobtask.h"
#include "models/stores/sql/undo/undolog.h"

namespace qs {

/// Logs a transaction that is about to change these jobs, which it has locked. `change` runs its statements, and gives
/// the batch's offset and the jobs' places in it.
void changeAndLog(JobContext& context, UndoLog& log, JobRows& rows, const QString& queue,
                  const std::vector<JobImage>& jobs, const std::function<LoggedTransaction()>& change);

/// Asks the server how each transaction ended whose COMMIT was never answered. What it cannot prove stays unsettled.
void settle(JobContext& context, const UndoRecord& record, UndoLog& log);
/// The same for every run on this server. The rows are the evidence, so this comes before any operation on them.
void settleEveryRun(JobContext& context);

} // namespace qs
