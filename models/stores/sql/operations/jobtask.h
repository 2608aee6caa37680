#pragma once

#include "models/stores/action.h"
#include "models/stores/sql/operations/batchrunner.h"
#include "models/stores/sql/operations/jobrows.h"
#include "models/stores/sql/undo/undostore.h"
#include "models/stores/storesession.h"

namespace qs {

/// The database as an operation on jobs finds it.
struct JobContext {
    StoreSession& session;
    SqlLink& link;
    std::vector<JobTable> tables;
    UndoStore undo;
    JobOperation operation;
    /// The request's filter, with its target laid over it.
    JobFilter filter;
    std::optional<double> jobsPerSecond;
    std::stop_token stopPlanning;
    std::map<std::tuple<QString, JobOperation, ImageColumns>, JobRows> knownRows;

    /// By QueueTable::reference. Throws an Error if it is gone.
    const JobTable& table(const QString& reference) const;
    /// The columns are those of saved rows; without them, it takes what the operation needs.
    JobRows& rowsOf(const QString& reference, JobOperation ofRun, const ImageColumns& saved = {});
    /// For Plan::locks.
    QString locks() const;
    /// Runs statements in as few round trips as the store allows. Returns the last one's rows.
    TextRows execute(const QStringList& statements) const;
};

std::unique_ptr<Task> changeJobsTask(JobContext& context);
std::unique_ptr<Task> undoJobsTask(JobContext& context);
std::unique_ptr<Task> pauseQueueTask(JobContext& context);

/// Words a runner's tally into the result; it is null if the run did not get that far. `done` is as in "17 jobs were
/// retried".
void addTally(const BatchRunner* runner, qint64 planned, const QString& done, Result& result);

} // namespace qs
