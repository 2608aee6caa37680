#pragma once

#include "models/plans/plan.h"
#include "models/plans/progress.h"
#include "models/stores/sql/sqllink.h"

namespace qs {

class UndoLog;

/// Changes jobs in transactions that each stay short, at no more than a given rate.
class BatchRunner
{
public:
    /// Works on that many of a list's jobs, from the first, inside a transaction.
    using Work = std::function<JobTally(qsizetype first, qsizetype count)>;

    struct Setup {
        QString title;
        qint64 jobs = 0;
        std::optional<double> jobsPerSecond;
        /// Where the work logs its transaction, whose outcome is then noted there.
        UndoLog* log = nullptr;
    };

    BatchRunner(SqlLink& link, Setup setup, std::stop_token cancel, ProgressSink sink);

    /// Throws a Cancellation between batches, or the Error that stopped it.
    void run(qsizetype count, qsizetype largestBatch, const Work& work);
    const JobTally& tally() const { return m_tally; }
    /// Those of a COMMIT that got no answer.
    qint64 jobsInDoubt() const { return m_inDoubt; }

private:
    /// A batch that meets a lock or a key is halved, down to the job that is at fault.
    void runOrSplit(qsizetype first, qsizetype count, const Work& work);
    void transact(qsizetype first, qsizetype count, const Work& work);
    void pause(Seconds length) const;

    SqlLink& m_link;
    Setup m_setup;
    std::stop_token m_cancel;
    ProgressSink m_sink;
    JobTally m_tally;
    qint64 m_inDoubt = 0;
    Seconds m_nextStart{};
    double m_batchSize = 25;
};

} // namespace qs
