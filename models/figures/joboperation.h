#pragma once

#include <QStringList>

#include <map>

namespace qs {

enum class JobOperation { Retry, RunNow, Cancel, Delete, Redrive, Clone, Pause, Resume };

/// As descriptions and the command line name them, in that order.
inline const QStringList jobOperationNames{"retry",   "run-now", "cancel", "delete",
                                           "redrive", "clone",   "pause",  "resume"};

inline QString jobOperationName(JobOperation operation)
{
    return jobOperationNames[static_cast<int>(operation)];
}

/// The action that does it to a queue, or to a queue's jobs.
inline QString actionKindOf(JobOperation operation)
{
    static const QStringList kinds{"retry-jobs",   "run-jobs",   "cancel-jobs", "delete-jobs",
                                   "redrive-jobs", "clone-jobs", "pause-queue", "resume-queue"};
    return kinds[static_cast<int>(operation)];
}

/// The action that does it to one job: "retry-job:ID@QUEUE".
inline QString singleJobAction(JobOperation operation, const QString& id, const QString& queue)
{
    return actionKindOf(operation).chopped(1) + ':' + id + '@' + queue;
}

/// For every operation, why it is not offered; empty if it is.
using OperationOffers = std::map<JobOperation, QString>;

/// What an alert may offer for a table's queues.
struct OperationSupport {
    OperationOffers offers;
    /// A retry also takes back running jobs whose worker has died.
    bool retriesAbandonedJobs = false;

    bool has(JobOperation operation) const { return offers.contains(operation) && offers.at(operation).isEmpty(); }
};

} // namespace qs
