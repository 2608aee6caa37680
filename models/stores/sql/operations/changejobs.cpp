#include "models/figures/format.h"
#include "models/stores/sql/operations/jobselection.h"
#include "models/stores/sql/operations/settlement.h"
#include "models/stores/sql/undo/savedrows.h"
#include "models/text/secrets.h"

#include <numeric>

namespace qs {

namespace {

struct OperationWords {
    /// With the jobs as %1.
    const char* summary;
    const char* done;
};

OperationWords operationWords(JobOperation operation)
{
    static constexpr OperationWords words[]{{"Retry %1", "retried"},       {"Run %1 now", "made ready to run"},
                                            {"Cancel %1", "cancelled"},    {"Delete %1", "deleted"},
                                            {"Send %1 back", "sent back"}, {"Enqueue a copy of %1", "copied"}};
    return words[static_cast<size_t>(operation)];
}

class ChangeJobs : public Task
{
public:
    explicit ChangeJobs(JobContext& context) : m_context(context) {}

    void plan(Plan& plan) override
    {
        const OperationWords words = operationWords(m_context.operation);
        const QString jobs = maskSecrets(m_context.filter.describe());
        plan.summary = say(words.summary, jobs);
        requireOperation();
        settleEveryRun(m_context);
        if (!plan.selection) {
            plan.selection = std::make_shared<JobSelection>(m_context.session, m_context.tables, m_context.operation,
                                                            m_context.filter, m_context.stopPlanning);
        }
        const JobSelection& selection = *plan.selection;
        plan.jobs = m_planned = selection.jobs;
        describeSelection(selection, plan);
        if (selection.jobs == 0)
            return;

        plan.summary = say(words.summary, formatCount(selection.jobs, "job")) + ": " + jobs;
        const bool removesJobs =
            m_context.operation == JobOperation::Delete || m_context.operation == JobOperation::Cancel;
        plan.takesEveryJob = removesJobs && m_context.filter == JobFilter{.table = m_context.filter.table};
        if (plan.takesEveryJob && !plan.request.mayTakeEveryJob)
            plan.refuse("There is no filter, so this would take every job of every queue. Give one, or add --all.");
        plan.locks = m_context.locks();
        constexpr double usualJobsPerSecond = 10'000;
        const double rate = std::min(m_context.jobsPerSecond.value_or(usualJobsPerSecond), usualJobsPerSecond);
        plan.expectedTime = 100ms + Seconds(static_cast<double>(selection.jobs) / rate);
        for (const auto& entry : selection.tables)
            addStep(entry.second, plan);
        planUndo(selection, plan);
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
            JobRows& rows = m_context.rowsOf(chunk.table, m_context.operation);
            // The server's table of locks is small.
            const qsizetype largest = rows.operation().claim().isEmpty() ? 1000 : 200;
            m_runner->run(chunk.ids.size(), largest, [&](qsizetype first, qsizetype count) {
                return change(rows, {chunk.table, chunk.queue, chunk.state, chunk.ids.mid(first, count)});
            });
        });
        if (m_log)
            m_log->sync();
        record.isFinished = true;
        UndoStore::save(record);
    }

    void addOutcome(Result& result) const override
    {
        addTally(m_runner.get(), m_planned, operationWords(m_context.operation).done, result);
    }

private:
    void requireOperation() const
    {
        QStringList reasons;
        for (const JobTable& jobs : m_context.tables) {
            if (!jobs.isArchive && JobSql(jobs).queuesNamed(m_context.filter))
                reasons << offersOf(jobs).at(m_context.operation);
        }
        reasons.removeDuplicates();
        if (!reasons.isEmpty() && !reasons.contains(QString()))
            throw Error(reasons.join(' '));
    }

    void describeSelection(const JobSelection& selection, Plan& plan) const
    {
        for (const QString& problem : selection.problems + selection.whyUnavailable)
            selection.jobs > 0 ? plan.warn(problem + " Its jobs are left out.") : plan.refuse(problem);
        if (selection.held > 0)
            plan.warn(say("Left out, because a worker holds them: %1.", formatCount(selection.held, "job")));
        const QString done = operationWords(m_context.operation).done;
        if (selection.jobs == 0)
            return plan.pass(say("No job that was found is in a state from which it can be %1.", done));

        constexpr qsizetype mostQueues = 5;
        QStringList shares;
        for (const auto& [queue, jobs] : selection.queues) {
            const QString name = selection.tables.size() > 1 ? say("%1 (%2)", queue.name, queue.table) : queue.name;
            shares << say("%1 in %2", formatCount(jobs), name);
        }
        const QString more = shares.size() > mostQueues
                                 ? say(", and more in %1", formatCount(shares.size() - mostQueues, "other queue"))
                                 : "";
        plan.pass(say("%1 can be %2: %3%4.", formatCount(selection.jobs, "job"), done,
                      shares.mid(0, mostQueues).join(", "), more));
        plan.pass("Only these are changed, and only if they are still in the same state.");
        for (const Job& job : selection.examples) {
            const QString state = jobStateName(job.state);
            plan.preview.push_back({describeJob({job.id, job.kind}),
                                    job.error.isEmpty() ? state : state + ": " + oneLine(job.error).left(120), done});
        }
    }

    void addStep(const JobChunk& sample, Plan& plan) const
    {
        const OperationSql& operation = m_context.rowsOf(sample.table, m_context.operation).operation();
        const OperationDescription& description = operation.description;
        const QueueTable& table = operation.sql.table();
        QStringList shown;
        for (const QString& statement : description.statements) {
            shown << operation.bound(
                statement, {{"jobs", "<the jobs of a batch>"}, {"ids", "<their ids>"}, {"queue", "<their queue>"}});
            const char* dryRun = m_context.link.sql().dryRun;
            if (!dryRun)
                continue;
            const auto error =
                m_context.session.tryRead({dryRun + operation.filled(statement, sample.queue, sample.ids)}).error;
            if (error && error->isDenied())
                plan.refuse(
                    say("This role lacks the privilege: %1. Run it as the application's role.", error->message()));
        }
        plan.steps.push_back(
            {.title = say(operationWords(m_context.operation).summary, "the jobs in " + table.name) + ", in batches",
             .sql = shown.join(";\n")});
        if (!plan.tables.contains(table.mainTable))
            plan.tables << table.mainTable;
        if (!description.note.isEmpty())
            plan.warn(description.note);
    }

    void planUndo(const JobSelection& selection, Plan& plan)
    {
        qint64 bytesPerJob = 200;
        m_whyNoUndo.clear();
        for (const auto& entry : selection.tables) {
            const OperationSql operation(m_context.table(entry.first), m_context.operation);
            if (operation.mayDelete())
                bytesPerJob = 500;
            if (!operation.description.whyNoUndo.isEmpty())
                m_whyNoUndo = operation.description.whyNoUndo;
        }
        const qint64 bytes = selection.jobs * bytesPerJob + selection.payloadBytes;
        if (m_whyNoUndo.isEmpty() && bytes > UndoStore::largestRun) {
            m_whyNoUndo = say("The rows would take about %1, and an undo file holds at most %2.", formatBytes(bytes),
                              formatBytes(UndoStore::largestRun));
        }
        if (const qint64 used = UndoStore::bytesInUse();
            m_whyNoUndo.isEmpty() && used + bytes > UndoStore::largestTotal) {
            m_whyNoUndo = say("The rows would take about %1. Earlier runs hold %2, and at most %3 are kept.",
                              formatBytes(bytes), formatBytes(used), formatBytes(UndoStore::largestTotal));
        }
        if (m_whyNoUndo.isEmpty() && plan.request.saving == Saving::Off)
            m_whyNoUndo = "Its rows are not saved, because of --no-undo.";
        plan.reversal = m_whyNoUndo.isEmpty() ? Reversal::Undoable : Reversal::Irreversible;
        if (m_whyNoUndo.isEmpty())
            plan.pass(say("For an undo, their rows are saved in a private file on this machine (up to %1) for 7 days.",
                          formatBytes(bytes)));
        else if (plan.request.saving == Saving::Required)
            plan.refuse(say("There is no undo. %1 Choose fewer jobs, or add --no-undo.", m_whyNoUndo));
        else
            plan.warn("There is no undo. " + m_whyNoUndo);
    }

    /// A run that finishes one that was stopped or killed shares its file, so that one undo takes back both.
    UndoRecord recordFor(const Plan& plan) const
    {
        const QString filter = digestOfFilter(m_context.filter);
        const std::vector<UndoRecord> earlier = m_context.undo.records();
        const auto last = std::ranges::find_if(earlier, [&](const UndoRecord& each) {
            return each.operation == m_context.operation && each.filter == filter;
        });
        const bool resumes = last != earlier.end() && last->server && !last->isFinished && !last->isUndone &&
                             last->whyNoUndo.isEmpty() && m_whyNoUndo.isEmpty() && !UndoLog::isInUse(*last) &&
                             std::ranges::none_of(UndoLog::read(*last), &LoggedTransaction::restores);
        UndoRecord record = resumes ? *last : m_context.undo.newRecord();
        record.at = clockNow();
        record.operation = m_context.operation;
        record.filter = filter;
        record.summary = resumes ? record.summary : plan.summary;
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
        const QStringList ids = m_log && rows.updatesInOneStatement() ? changeInOneStatement(rows, batch, isStillThere)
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
        QStringList statements;
        for (const QString& statement : rows.operation().description.statements)
            statements << rows.operation().filled(statement, batch.queue, ids);
        if (!m_log) {
            m_context.execute(statements);
            return ids;
        }
        changeAndLog(m_context, *m_log, rows, batch.queue, jobs, [&] {
            const TextRows made = m_context.execute(statements);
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
