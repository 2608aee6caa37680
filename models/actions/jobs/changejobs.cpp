#include "models/actions/jobs/jobselection.h"
#include "models/actions/jobs/jobtask.h"
#include "models/config/files.h"
#include "models/sample/format.h"

namespace qs {

namespace {

struct OperationWords {
    /// With the jobs as %1.
    const char* summary;
    const char* done;
};

OperationWords operationWords(JobOperation operation)
{
    static constexpr OperationWords words[]{{"Retry %1", "retried"},
                                            {"Run %1 now", "made ready to run"},
                                            {"Cancel %1", "cancelled"},
                                            {"Delete %1", "deleted"},
                                            {"Send %1 back", "sent back"}};
    return words[static_cast<size_t>(operation)];
}

class ChangeJobs : public JobTask
{
public:
    explicit ChangeJobs(JobContext& context) : m_context(context) {}

    void plan(Plan& plan) override
    {
        const OperationWords words = operationWords(m_context.operation);
        plan.summary = say(words.summary, m_context.filter.describe());
        requireOperation();
        if (!plan.selection) {
            plan.selection = std::make_shared<JobSelection>(m_context.session, m_context.tables, m_context.operation,
                                                            m_context.filter, m_context.stopPlanning);
        }
        const JobSelection& selection = *plan.selection;
        plan.jobs = m_planned = selection.jobs;
        describeSelection(selection, plan);
        if (selection.jobs == 0)
            return;

        plan.summary = say(words.summary, formatCount(selection.jobs, "job")) + ": " + m_context.filter.describe();
        plan.locks = m_context.link.dialect() == Dialect::Sqlite
                         ? "The file's write lock, for one short batch at a time, with a pause after each."
                         : "The rows of one short batch at a time. A job that is locked is skipped, not waited for.";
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
        if (record.whyNoUndo.isEmpty())
            m_file = std::make_unique<UndoFile>(record, QIODevice::ReadWrite);
        UndoStore::save(record);

        m_runner = std::make_unique<BatchRunner>(
            m_context.link, BatchRunner::Setup{plan.summary, m_planned, m_context.jobsPerSecond}, cancel, sink);
        std::map<QString, JobRows> rowsByTable;
        plan.selection->forEachChunk([&](const JobChunk& chunk) {
            const OperationSql operation(m_context.table(chunk.table), m_context.operation);
            JobRows& rows = rowsByTable.try_emplace(chunk.table, m_context.link, operation).first->second;
            // The server's table of locks is small.
            const qsizetype largest = operation.claim().isEmpty() ? 1000 : 200;
            m_runner->run(chunk.ids.size(), largest, [&](qsizetype first, qsizetype count) {
                return change(rows, {chunk.table, chunk.queue, chunk.state, chunk.ids.mid(first, count)});
            });
        });
        record.isFinished = true;
        UndoStore::save(record);
    }

    void addOutcome(Result& result) const override
    {
        addTally(m_runner ? m_runner->tally() : JobTally(), m_planned, operationWords(m_context.operation).done,
                 result);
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
        const OperationSql operation(m_context.table(sample.table), m_context.operation);
        const OperationDescription& description = operation.description;
        const QueueTable& table = operation.sql.table();
        QStringList shown;
        for (const QString& statement : description.statements) {
            shown << operation.bound(
                statement, {{"jobs", "<the jobs of a batch>"}, {"ids", "<their ids>"}, {"queue", "<their queue>"}});
            // Planning a statement checks the role's privileges, and runs nothing.
            if (table.dialect != Dialect::Postgres)
                continue;
            const auto error =
                m_context.session.tryRead({"EXPLAIN " + operation.filled(statement, sample.queue, sample.ids)}).error;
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
        plan.reversal = m_whyNoUndo.isEmpty() ? Reversal::Undoable : Reversal::Irreversible;
        if (m_whyNoUndo.isEmpty())
            plan.pass(say("For an undo, their rows are saved in a private file on this machine (up to %1) for 7 days.",
                          formatBytes(bytes)));
        else
            plan.warn("There is no undo. " + m_whyNoUndo);
    }

    /// A run that finishes one that was stopped or killed shares its file, so that one undo takes back both.
    UndoRecord recordFor(const Plan& plan) const
    {
        const JobFilter& filter = m_context.filter;
        QStringList parts{filter.describe(), filter.table, filter.payload};
        for (const JobRef& job : filter.picked)
            parts << job.id;
        UndoRecord record = m_context.undo.newRecord();
        record.filter = digestOf(parts.join('\n'));
        const std::vector<UndoRecord> earlier = m_context.undo.records();
        const auto last = std::ranges::find(earlier, m_context.operation, &UndoRecord::operation);
        if (last != earlier.end() && last->filter == record.filter && !last->isFinished && !last->isUndone &&
            last->whyNoUndo.isEmpty() && m_whyNoUndo.isEmpty() && !UndoFile::isInUse(*last))
            record = *last;
        record.operation = m_context.operation;
        record.summary = record.summary.isEmpty() ? plan.summary : record.summary;
        record.whyNoUndo = m_whyNoUndo;
        record.runs << plan.run;
        record.queues << filter.queue;
        for (const auto& entry : plan.selection->queues)
            record.queues << entry.first.name;
        record.queues.removeDuplicates();
        return record;
    }

    JobTally change(JobRows& rows, const JobChunk& batch)
    {
        const OperationSql& operation = rows.operation();
        const QString isStillThere = operation.sql.inState(batch.state) + " AND " + operation.applies();
        std::vector<JobImage> jobs = rows.lock(batch.queue, batch.ids, isStillThere);
        QStringList ids;
        for (const JobImage& job : jobs)
            ids << job.id;
        const QSet<QString> missed = QSet(batch.ids.begin(), batch.ids.end()) - QSet(ids.begin(), ids.end());
        const qint64 held =
            rows.idsWhere(batch.queue, missed.values(), say("%1 OR %2", operation.held(), isStillThere)).size();
        const JobTally tally{ids.size(), held, batch.ids.size() - ids.size() - held};
        if (ids.isEmpty())
            return tally;

        QStringList statements;
        for (const QString& statement : operation.description.statements)
            statements << operation.filled(statement, batch.queue, ids);
        const TextRows made = m_context.execute(statements);
        // Before the commit: rows that were saved and then not changed are told by their digests.
        if (m_file)
            m_file->append(
                saved(rows, batch, std::move(jobs), m_context.operation == JobOperation::Redrive ? made : TextRows()));
        return tally;
    }

    /// Each made row has the job's id, and the new row's queue and id.
    static SavedBatch saved(JobRows& rows, const JobChunk& batch, std::vector<JobImage> jobs, const TextRows& made)
    {
        SavedBatch saved{batch.table, batch.queue, rows.columns()};
        const QStringList digests = rows.digests(batch.queue, jobs);
        QHash<QString, size_t> places;
        for (JobImage& job : jobs) {
            places[job.id] = saved.jobs.size();
            saved.jobs.push_back({std::move(job), digests[std::ssize(saved.jobs)]});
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
            const QStringList madeDigests = rows.digests(queue, images);
            for (qsizetype i = 0; i < madeDigests.size(); ++i) {
                SavedJob& job = saved.jobs[places[madeRows[i][0]]];
                std::tie(job.madeQueue, job.madeId, job.madeDigest) = std::tie(queue, images[i].id, madeDigests[i]);
            }
        }
        return saved;
    }

    JobContext& m_context;
    qint64 m_planned = 0;
    QString m_whyNoUndo;
    std::unique_ptr<UndoFile> m_file;
    std::unique_ptr<BatchRunner> m_runner;
};

} // namespace

std::unique_ptr<JobTask> changeJobsTask(JobContext& context)
{
    return std::make_unique<ChangeJobs>(context);
}

} // namespace qs
