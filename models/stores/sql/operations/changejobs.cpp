#include "models/figures/format.h"
#include "models/stores/sql/operations/changeplan.h"
#include "models/stores/sql/operations/jobcopies.h"
#include "models/stores/sql/operations/payloadwriter.h"
#include "models/stores/sql/operations/settlement.h"
#include "models/stores/sql/undo/savedrows.h"

#include <numeric>

namespace qs {

namespace {

class ChangeJobs : public Task
{
public:
    explicit ChangeJobs(JobContext& context) : m_context(context) {}

    void plan(Plan& plan) override
    {
        m_edits = plan.request.edits;
        settleEveryRun(m_context);
        // A job that was changed no longer matches, but one that was copied does, and so may its copy.
        if (const auto earlier = isClone() ? unfinishedRun() : std::nullopt)
            m_copied = jobsCopiedBy(*earlier);
        m_whyNoUndo = planChange(m_context, m_copied, plan);
        m_planned = plan.jobs.value_or(0);
    }

    void run(const Plan& plan, const std::stop_token& cancel, const ProgressSink& sink) override
    {
        UndoRecord record = recordFor(plan);
        if (record.whyNoUndo.isEmpty()) {
            m_log = std::make_unique<UndoLog>(record);
            m_rows = std::make_unique<SavedRows>(record.rowsPath(), QIODevice::ReadWrite);
        }
        UndoStore::save(record);

        m_runner = std::make_unique<BatchRunner>(
            m_context.link, BatchRunner::Setup{plan.summary, m_planned, m_context.jobsPerSecond, m_log.get()}, cancel,
            sink);
        plan.selection->forEachChunk([&](const JobChunk& chunk) {
            JobRows& rows = rowsOf(chunk.table);
            // The server's table of locks is small.
            const qsizetype largest = rows.operation().claim().isEmpty() ? 1000 : 200;
            m_runner->run(chunk.ids.size(), largest, [&](qsizetype first, qsizetype count) {
                return change(rows, {chunk.table, chunk.queue, chunk.state, chunk.ids.mid(first, count), chunk.isStop});
            });
        });
        if (m_log)
            m_log->sync();
        record.isFinished = true;
        UndoStore::save(record);
    }

    void addOutcome(Result& result) const override
    {
        addTally(m_runner.get(), m_planned, doneWordOf(m_context.operation), result);
    }

private:
    bool isClone() const { return m_context.operation == JobOperation::Clone; }

    JobRows& rowsOf(const QString& table) const
    {
        JobRows& rows = m_context.rowsOf(table, m_context.operation);
        return m_edits.empty() || isClone() ? rows
                                            : m_context.rowsOf(table, m_context.operation, rows.columnsWithPayload());
    }

    /// The latest run of the same request, if it was stopped or killed and can go on.
    std::optional<UndoRecord> unfinishedRun() const
    {
        const QString filter = digestOfFilter(m_context.filter);
        const std::vector<UndoRecord> earlier = m_context.undo.records();
        const auto last = std::ranges::find_if(earlier, [&](const UndoRecord& each) {
            return each.operation == m_context.operation && each.filter == filter;
        });
        const bool resumes = last != earlier.end() && last->edits == digestOfEdits(m_edits) && last->server &&
                             !last->isFinished && !last->isUndone && last->whyNoUndo.isEmpty() &&
                             !UndoLog::isInUse(*last) &&
                             std::ranges::none_of(UndoLog::read(*last), &LoggedTransaction::restores);
        return resumes ? std::optional(*last) : std::nullopt;
    }

    /// A run that finishes another shares its file, so that one undo takes back both.
    UndoRecord recordFor(const Plan& plan) const
    {
        const auto earlier = m_whyNoUndo.isEmpty() ? unfinishedRun() : std::nullopt;
        UndoRecord record = earlier ? *earlier : m_context.undo.newRecord();
        record.at = clockNow();
        record.operation = m_context.operation;
        record.filter = digestOfFilter(m_context.filter);
        record.edits = digestOfEdits(m_edits);
        record.summary = earlier ? record.summary : plan.summary;
        record.runs << plan.run;
        record.server = m_context.undo.server();
        record.whyNoUndo = m_whyNoUndo;
        return record;
    }

    JobTally change(JobRows& rows, const JobChunk& batch)
    {
        const OperationSql& operation = rows.operation();
        QString isStillThere = operation.sql.inState(batch.state) + " AND " + operation.applies();
        // A job of the preview may have ended, and another have taken its id.
        if (rows.reusesIds())
            isStillThere += say(" AND (%1)", operation.sql.where(m_context.filter).value_or("false"));
        if (isClone())
            return copy(rows, batch, isStillThere);
        const bool isOneStatement = m_log && m_edits.empty() && rows.updatesInOneStatement();
        const QStringList ids = batch.isStop     ? stop(rows, batch, isStillThere)
                                : isOneStatement ? changeInOneStatement(rows, batch, isStillThere)
                                                 : lockThenChange(rows, batch, isStillThere);
        if (ids.size() == batch.ids.size())
            return {ids.size()};
        const QSet<QString> missed = QSet(batch.ids.begin(), batch.ids.end()) - QSet(ids.begin(), ids.end());
        const qint64 held =
            rows.idsWhere(batch.queue, missed.values(), say("%1 OR %2", operation.held(), isStillThere)).size();
        return {ids.size(), held, batch.ids.size() - ids.size() - held};
    }

    /// Changes the jobs that meet the condition and are free, and returns their ids.
    QStringList lockThenChange(JobRows& rows, const JobChunk& batch, const QString& condition)
    {
        const std::vector<JobImage> jobs = rows.lock(batch.queue, batch.ids, condition);
        QStringList ids = idsOf(jobs);
        if (ids.isEmpty())
            return ids;
        const OperationSql& operation = rows.operation();
        const auto execute = [&] {
            if (!m_edits.empty()) {
                changePayloads(m_context, rows, batch.queue, ids, [&](const QString& id, const QString& payload) {
                    return editedPayloadOf(operation.sql, id, payload, m_edits);
                });
            }
            return m_context.execute(operation.filled(operation.description.statements, batch.queue, ids));
        };
        if (!m_log) {
            execute();
            return ids;
        }
        changeAndLog(m_context, *m_log, rows, batch.queue, jobs, [&] {
            const TextRows made = execute();
            const bool makesRows = m_context.operation == JobOperation::Redrive;
            return save(saved(rows, batch, jobs, makesRows ? made : TextRows()));
        });
        return ids;
    }

    /// The same, with less work for the server.
    QStringList changeInOneStatement(JobRows& rows, const JobChunk& batch, const QString& condition)
    {
        QStringList ids;
        SavedBatch saved{batch.table, batch.queue, rows.columns()};
        std::vector<Witness> witnesses;
        for (UpdatedJob& job :
             rows.lockAndUpdate(batch.queue, batch.ids, condition, witnessSpacing(batch.ids.size()))) {
            ids << job.image.id;
            if (job.before)
                witnesses.push_back({{job.image.id}, *job.before, job.after});
            saved.jobs.push_back({std::move(job.image), job.after.digest});
        }
        if (ids.isEmpty())
            return ids;
        LoggedTransaction transaction = save(saved);
        transaction.witnesses = std::move(witnesses);
        logTransaction(m_context, *m_log, rows, batch.queue, std::move(transaction));
        return ids;
    }

    /// Tells the workers of running jobs to stop. Nothing is saved, since no undo could start them again.
    QStringList stop(JobRows& rows, const JobChunk& batch, const QString& condition) const
    {
        QStringList ids = rows.lockHeld(batch.queue, batch.ids, condition);
        if (!ids.isEmpty())
            m_context.execute(rows.operation().filled(rows.operation().description.stop, batch.queue, ids));
        return ids;
    }

    JobTally copy(JobRows& rows, JobChunk batch, const QString& condition)
    {
        const qint64 planned = batch.ids.size();
        const auto keyOf = [&](const QString& id) { return JobSelection::keyOf(batch.table, batch.queue, id); };
        batch.ids.removeIf([&](const QString& id) { return m_copied.contains(keyOf(id)); });
        const QHash<QString, QString> originals = copyJobs(m_context, rows, batch, condition, m_edits);
        // There, a copy can get the id of a job of the preview that has ended since.
        for (const QString& id : rows.reusesIds() ? originals.keys() : QStringList())
            m_copied << keyOf(id);
        if (m_log && !originals.isEmpty()) {
            std::vector<JobImage> copies = rows.lock(batch.queue, originals.keys(), "true");
            if (std::ssize(copies) != originals.size())
                throw Error("The copies are not waiting in the queue of their originals, so they could not be undone.");
            SavedBatch made = saved(rows, batch, std::move(copies), {});
            std::vector<Witness> witnesses;
            for (qsizetype i = 0; i < originals.size(); ++i) {
                SavedJob& job = made.jobs[i];
                job.madeId = originals[job.before.id];
                if (i % witnessSpacing(originals.size()) == 0) {
                    witnesses.push_back({job.before.keys(),
                                         {false, JobRows::digestOfNothing(job.before.parts.size())},
                                         {true, job.digestAfter}});
                }
            }
            LoggedTransaction transaction = save(made);
            transaction.witnesses = std::move(witnesses);
            logTransaction(m_context, *m_log, rows, batch.queue, std::move(transaction));
        }
        return {.changed = originals.size(), .movedOn = planned - originals.size()};
    }

    /// Writes the rows to the disk, and returns a transaction that changes them all.
    LoggedTransaction save(const SavedBatch& batch)
    {
        LoggedTransaction transaction{.batch = m_rows->append(batch), .jobs = QList<qint32>(std::ssize(batch.jobs))};
        std::iota(transaction.jobs.begin(), transaction.jobs.end(), 0);
        return transaction;
    }

    /// Each made row has the job's id, and the new row's queue and id.
    static SavedBatch saved(JobRows& rows, const JobChunk& batch, std::vector<JobImage> jobs, const TextRows& made)
    {
        SavedBatch saved{batch.table, batch.queue, rows.columns()};
        const std::vector<RowState> states = rows.states(batch.queue, jobs);
        QHash<QString, size_t> places;
        for (JobImage& job : jobs) {
            places[job.id] = saved.jobs.size();
            saved.jobs.push_back({std::move(job), states[saved.jobs.size()].digest});
        }
        std::map<QString, TextRows> madeByQueue;
        for (const QStringList& row : made) {
            if (row.size() == 3 && places.contains(row[0]))
                madeByQueue[row[1]].push_back(row);
        }
        for (const auto& [queue, madeRows] : madeByQueue) {
            std::vector<JobImage> images;
            for (const QStringList& row : madeRows)
                images.push_back({row[2]});
            const std::vector<RowState> madeStates = rows.states(queue, images);
            for (size_t i = 0; i < madeStates.size(); ++i) {
                SavedJob& job = saved.jobs[places[madeRows[i][0]]];
                std::tie(job.madeQueue, job.madeId, job.madeDigest) =
                    std::tie(queue, images[i].id, madeStates[i].digest);
            }
        }
        return saved;
    }

    JobContext& m_context;
    std::vector<FieldEdit> m_edits;
    /// Jobs that a clone must not copy, each as JobSelection::keyOf().
    QSet<QString> m_copied;
    qint64 m_planned = 0;
    QString m_whyNoUndo;
    std::unique_ptr<SavedRows> m_rows;
    std::unique_ptr<UndoLog> m_log;
    std::unique_ptr<BatchRunner> m_runner;
};

} // namespace

std::unique_ptr<Task> changeJobsTask(JobContext& context)
{
    return std::make_unique<ChangeJobs>(context);
}

} // namespace qs
