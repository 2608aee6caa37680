#include "models/stores/sql/operations/settlement.h"

#include "models/figures/clock.h"

#include <QSysInfo>

namespace qs {

namespace {

using Ending = std::optional<LoggedTransaction::State>;

/// "committed", "aborted", "in progress", or nothing.
QString statusOnServer(JobContext& context, const LoggedTransaction& transaction)
{
    if (transaction.mark.isEmpty())
        return {};
    // The server ends the session of a client that was cut off after 10 s.
    const Seconds deadline = steadyNow() + 12s;
    try {
        for (;;) {
            QString status =
                context.link.queryFile("transaction_status", {{"mark", context.link.literal(transaction.mark)}})[0][0];
            if (status != u"in progress" || steadyNow() > deadline || !sleepUnlessStopped(context.stopPlanning, 50ms))
                return status;
        }
    } catch (const SqlError&) {
        return {}; // a crash has taken the id back
    }
}

/// A transaction is all or nothing, so one row speaks for it. That rows are gone proves nothing: workers delete too.
Ending endingInRows(JobRows& rows, const LoggedTransaction& transaction)
{
    std::vector<JobImage> jobs;
    for (const Witness& witness : transaction.witnesses)
        jobs.push_back(witness.job);
    const std::vector<RowState> present = rows.states(transaction.queue, jobs);
    // Rows that workers have touched still show that they were not deleted, or were put back.
    const bool areAllThere = !rows.reusesIds() && std::ranges::all_of(present, &RowState::exists);
    bool showsBefore = false;
    bool showsAfter = false;
    for (size_t i = 0; i < present.size(); ++i) {
        const Witness& witness = transaction.witnesses[i];
        if (!present[i].exists || witness.before == witness.after)
            continue;
        showsBefore = showsBefore || present[i] == witness.before || (areAllThere && !witness.after.exists);
        showsAfter = showsAfter || present[i] == witness.after || (areAllThere && !witness.before.exists);
    }
    if (showsBefore == showsAfter)
        return std::nullopt;
    return showsAfter ? LoggedTransaction::Committed : LoggedTransaction::Aborted;
}

Ending endingOf(JobContext& context, JobOperation operation, const LoggedTransaction& transaction)
{
    // Asked even if no COMMIT was sent, so that its locks are gone before the next run.
    const QString status = statusOnServer(context, transaction);
    if (status == u"aborted" || (transaction.state == LoggedTransaction::Prepared && !transaction.boot.isEmpty() &&
                                 transaction.boot == QSysInfo::bootUniqueId()))
        return LoggedTransaction::Aborted;
    // After a crash, the id of a transaction that never reached the disk goes to another.
    if (status == u"committed" && transaction.instance == context.undo.server().instance)
        return LoggedTransaction::Committed;
    if (status == u"in progress")
        return std::nullopt;
    return endingInRows(context.rowsOf(transaction.table, operation, transaction.columns), transaction);
}

} // namespace

qsizetype witnessSpacing(qsizetype jobs)
{
    constexpr qsizetype mostWitnesses = 50;
    return jobs / mostWitnesses + 1;
}

void logTransaction(JobContext& context, UndoLog& log, const JobRows& rows, const QString& queue,
                    LoggedTransaction transaction)
{
    transaction.table = rows.operation().sql.table().reference;
    transaction.queue = queue;
    transaction.columns = rows.columns();
    transaction.mark = context.link.queryFile("transaction_mark").at(0).at(0);
    transaction.instance = context.undo.server().instance;
    transaction.boot = QSysInfo::bootUniqueId();
    log.append(transaction);
}

void changeAndLog(JobContext& context, UndoLog& log, JobRows& rows, const QString& queue,
                  const std::vector<JobImage>& jobs, const std::function<LoggedTransaction()>& change)
{
    std::vector<JobImage> some;
    for (qsizetype i = 0; i < std::ssize(jobs); i += witnessSpacing(std::ssize(jobs)))
        some.push_back(jobs[i].keys());
    const std::vector<RowState> before = rows.states(queue, some);
    LoggedTransaction transaction = change();
    const std::vector<RowState> after = rows.states(queue, some);
    for (size_t i = 0; i < some.size(); ++i)
        transaction.witnesses.push_back({some[i], before[i], after[i]});
    logTransaction(context, log, rows, queue, std::move(transaction));
}

void settle(JobContext& context, const UndoRecord& record, UndoLog& log)
{
    for (size_t i = 0; i < log.transactions().size(); ++i) {
        const LoggedTransaction& transaction = log.transactions()[i];
        if (const Ending ending =
                transaction.isSettled() ? std::nullopt : endingOf(context, record.operation, transaction))
            log.setState(i, *ending);
    }
}

void settleEveryRun(JobContext& context)
{
    for (const UndoRecord& record : context.undo.records()) {
        try {
            if (std::ranges::all_of(UndoLog::read(record), &LoggedTransaction::isSettled))
                continue;
            UndoLog log(record);
            settle(context, record, log);
        } catch (const ConnectionError&) {
            throw;
        } catch (const Error&) {
            continue; // it is still going on, or its own undo will say what is wrong with it
        }
    }
}

} // namespace qs
