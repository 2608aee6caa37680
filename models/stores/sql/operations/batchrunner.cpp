#include "models/stores/sql/operations/batchrunner.h"

#include "models/figures/clock.h"
#include "models/figures/format.h"
#include "models/stores/sql/undo/undolog.h"
#include "models/text/sqltext.h"

namespace qs {

BatchRunner::BatchRunner(SqlLink& link, Setup setup, std::stop_token cancel, ProgressSink sink)
    : m_link(link), m_setup(std::move(setup)), m_cancel(std::move(cancel)), m_sink(std::move(sink))
{
    if (const char* setup = link.sql().beforeBatches)
        link.query(sqlFile(setup));
}

void BatchRunner::run(qsizetype count, qsizetype largestBatch, const Work& work)
{
    const auto& rate = m_setup.jobsPerSecond;
    const double limit = std::min(static_cast<double>(largestBatch), rate.value_or(1e9) / 4);
    for (qsizetype first = 0; first < count;) {
        pause(m_nextStart - steadyNow());
        m_batchSize = std::clamp(m_batchSize, 1.0, std::max(limit, 1.0));
        const qsizetype size = std::min(static_cast<qsizetype>(m_batchSize), count - first);
        const Seconds began = steadyNow();
        const qint64 before = m_tally.changed;
        runOrSplit(first, size, work);
        first += size;
        if (rate)
            m_nextStart = began + Seconds(static_cast<double>(m_tally.changed - before) / *rate);
        // The other writers only try for its lock now and then.
        if (m_link.sql().hasOneWriter())
            m_nextStart = std::max(m_nextStart, steadyNow() * 2 - began);
        m_sink({.stepCount = 1,
                .step = m_setup.title,
                .phase = say("%1 of %2", formatCount(m_tally.total()), formatCount(m_setup.jobs, "job")),
                .fraction = static_cast<double>(m_tally.total()) / static_cast<double>(m_setup.jobs)});
    }
}

void BatchRunner::runOrSplit(qsizetype first, qsizetype count, const Work& work)
{
    constexpr int mostLockWaits = 4;
    for (int lockWaits = 0;; pause(100ms)) {
        try {
            return transact(first, count, work);
        } catch (const SqlError& error) {
            const bool metLock = error.isLockTimeout() || error.isDeadlock();
            if (!metLock && !error.isConflict() && !(error.isCancelled() && count > 1))
                throw Error(error.message() + '.');
            // Rows that are locked are skipped without a wait, so this is a lock on a whole table, or on a side row.
            if (metLock && ++lockWaits < mostLockWaits)
                continue;
            if (metLock && count == 1)
                throw Error("A lock that it needs has been held by another session for some seconds.");
            if (count == 1) {
                ++m_tally.conflicting;
                return;
            }
            break;
        }
    }
    runOrSplit(first, count / 2, work);
    runOrSplit(first + count / 2, count - count / 2, work);
}

void BatchRunner::transact(qsizetype first, qsizetype count, const Work& work)
{
    pause(0s);
    const Seconds began = steadyNow();
    m_link.queryFile("begin_job_batch");
    const Seconds roundTrip = steadyNow() - began;
    UndoLog* log = m_setup.log;
    const size_t place = log ? log->transactions().size() : 0;
    const auto note = [&](LoggedTransaction::State state) {
        if (log && place < log->transactions().size())
            log->setState(place, state);
    };
    JobTally tally;
    try {
        tally = work(first, count);
        note(LoggedTransaction::CommitSent);
        m_inDoubt = tally.changed;
        m_link.query("COMMIT");
    } catch (const ConnectionError&) {
        throw;
    } catch (const Error& error) {
        // Any other error of a COMMIT can come after it has taken effect.
        const auto* refusal = dynamic_cast<const SqlError*>(&error);
        if (m_inDoubt > 0 && !(refusal && (refusal->isLockTimeout() || refusal->isDeadlock() || refusal->isConflict())))
            throw ConnectionError(error.message());
        m_inDoubt = 0;
        try {
            m_link.query("ROLLBACK");
        } catch (const SqlError&) {
            throw Error(error.message()); // SQLite has rolled back by itself
        }
        note(LoggedTransaction::Aborted);
        throw;
    }
    m_inDoubt = 0;
    m_tally += tally;
    note(LoggedTransaction::Committed);

    // A smaller batch would wait as long for a distant server, and for the disk under its rows and its log.
    constexpr Seconds aim = 80ms;
    const Seconds fixedWaits = roundTrip * 9 + (log ? log->lastDiskWait() * 2 : 0s);
    const Seconds took = std::max<Seconds>(steadyNow() - began - fixedWaits, 1ms);
    if (took > aim || static_cast<double>(count) + 1 > m_batchSize)
        m_batchSize = static_cast<double>(count) * std::min(aim / took, 3.0);
}

void BatchRunner::pause(Seconds length) const
{
    const Seconds end = steadyNow() + length;
    do {
        if (!sleepUnlessStopped(m_cancel, std::min<Seconds>(end - steadyNow(), 2s)))
            throw Cancellation();
        m_link.keepAlive();
    } while (steadyNow() < end);
}

} // namespace qs
