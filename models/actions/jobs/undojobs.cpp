#include "models/actions/jobs/jobtask.h"
#include "models/sample/format.h"

#include <span>

namespace qs {

namespace {

class UndoJobs : public JobTask
{
public:
    explicit UndoJobs(JobContext& context) : m_context(context) {}

    void plan(Plan& plan) override
    {
        plan.summary = "Undo " + plan.request.id.toString();
        m_record = findRecord(plan.request.run);
        plan.summary = say(R"(Undo "%1", of %2)", m_record.summary, formatDate(m_record.at));
        if (m_record.isUndone)
            return plan.pass("That run has been undone already.");
        if (!m_record.whyNoUndo.isEmpty())
            throw Error("That run has no undo. " + m_record.whyNoUndo);
        if (!QFile::exists(m_record.path + ".rows"))
            throw Error(say("Its saved rows have been deleted: at most %1 of them are kept.",
                            formatBytes(UndoStore::largestTotal)));

        m_planned = 0;
        UndoFile(m_record, QIODevice::ReadOnly).forEachBatch([&](const SavedBatch& batch) {
            m_planned += std::ssize(batch.jobs);
            if (rowsOf(batch.table).columns() != batch.columns)
                throw Error(say("The columns of %1 have changed since, so its saved rows no longer fit.", batch.table));
            if (const QString table = m_context.table(batch.table).table.mainTable; !plan.tables.contains(table))
                plan.tables << table;
        });
        plan.jobs = m_planned;
        if (m_planned == 0)
            return plan.pass("That run changed no job.");
        plan.pass(
            say("The rows of %1 were saved. A job that anything has touched since, such as a worker, is left as it is.",
                formatCount(m_planned, "job")));
        plan.locks = "The rows of one short batch at a time. A job that is locked is skipped, not waited for.";
        plan.expectedTime = 100ms + Seconds(static_cast<double>(m_planned) / 3000);
        plan.reversal = Reversal::Undoable;
        plan.steps.push_back({.title = say("Restore up to %1, in batches", formatCount(m_planned, "job")),
                              .sql = say("-- The rows in %1.rows", m_record.path)});
    }

    void run(const Plan& plan, const std::stop_token& cancel, const ProgressSink& sink) override
    {
        UndoFile file(m_record, QIODevice::ReadOnly);
        m_runner = std::make_unique<BatchRunner>(
            m_context.link, BatchRunner::Setup{plan.summary, m_planned, m_context.jobsPerSecond}, cancel, sink);
        file.forEachBatch([&](const SavedBatch& batch) {
            m_runner->run(std::ssize(batch.jobs), std::ssize(batch.jobs), [&](qsizetype first, qsizetype count) {
                return restore(rowsOf(batch.table), batch.queue, std::span(batch.jobs).subspan(first, count));
            });
        });
        // What was only held or in conflict can be tried again.
        if (m_runner->tally().held + m_runner->tally().conflicting == 0) {
            m_record.isUndone = true;
            UndoStore::save(m_record);
            file.remove();
        }
    }

    void addOutcome(Result& result) const override
    {
        addTally(m_runner ? m_runner->tally() : JobTally(), m_planned, "restored", result);
    }

private:
    UndoRecord findRecord(const QString& run) const
    {
        const QString& queue = m_context.filter.queue;
        for (const UndoRecord& record : m_context.undo.records()) {
            const bool isMeant =
                run.isEmpty() ? queue.isEmpty() || record.queues.contains(queue) : record.runs.contains(run);
            if (record.operation == m_context.operation && isMeant)
                return record;
        }
        throw Error(say("No run of %1%2 on this database is on record here. The rows for an undo are kept for 7 days.",
                        actionKindOf(m_context.operation), queue.isEmpty() ? "" : " for " + queue));
    }

    JobRows& rowsOf(const QString& table)
    {
        const OperationSql operation(m_context.table(table), m_context.operation);
        return m_rows.try_emplace(table, m_context.link, operation).first->second;
    }

    /// Jobs as they are now, once those that can be are locked.
    struct Present {
        QHash<QString, JobImage> locked;
        /// Their rows are there, but a worker has them.
        QStringList held;
        QHash<QString, QString> digests;
    };

    static Present lockAndRead(JobRows& rows, const QString& queue, const std::vector<JobImage>& jobs)
    {
        QStringList ids;
        for (const JobImage& job : jobs)
            ids << job.id;
        Present present;
        for (const JobImage& job : rows.lock(queue, ids, "true"))
            present.locked[job.id] = job;
        const QStringList digests = rows.digests(queue, jobs);
        for (qsizetype i = 0; i < ids.size(); ++i)
            present.digests[ids[i]] = digests[i];
        ids.removeIf([&](const QString& id) { return present.locked.contains(id); });
        present.held = rows.idsWhere(queue, ids, "true");
        return present;
    }

    JobTally restore(JobRows& rows, const QString& queue, std::span<const SavedJob> jobs) const
    {
        std::vector<JobImage> images;
        std::map<QString, std::vector<JobImage>> madeImages;
        for (const SavedJob& job : jobs) {
            images.push_back({.id = job.before.id, .partKeys = job.before.partKeys});
            if (!job.madeId.isEmpty())
                madeImages[job.madeQueue].push_back({job.madeId});
        }
        const Present present = lockAndRead(rows, queue, images);
        std::map<QString, Present> made;
        for (const auto& [madeQueue, some] : madeImages)
            made[madeQueue] = lockAndRead(rows, madeQueue, some);

        const OperationSql& operation = rows.operation();
        JobTally tally;
        QStringList statements;
        QStringList restored;
        for (const SavedJob& job : jobs) {
            const QString& id = job.before.id;
            const bool madeOne = !job.madeId.isEmpty();
            const Present& replacement = made[job.madeQueue];
            if (present.digests[id] != job.digestAfter ||
                (madeOne && replacement.digests[job.madeId] != job.madeDigest)) {
                ++tally.movedOn;
            } else if (present.held.contains(id) || replacement.held.contains(job.madeId)) {
                ++tally.held;
            } else {
                if (madeOne)
                    statements << say("DELETE FROM %1 WHERE %2", operation.sql.table().reference,
                                      operation.sql.among(job.madeQueue, {job.madeId}));
                const auto now = present.locked.constFind(id);
                statements << rows.restoring(queue, job.before, now == present.locked.constEnd() ? nullptr : &*now);
                restored << id;
            }
        }
        for (const QString& statement : restored.isEmpty() ? QStringList() : operation.description.afterUndo)
            statements << operation.filled(statement, queue, restored);
        m_context.execute(statements);
        tally.changed = restored.size();
        return tally;
    }

    JobContext& m_context;
    UndoRecord m_record;
    qint64 m_planned = 0;
    std::map<QString, JobRows> m_rows;
    std::unique_ptr<BatchRunner> m_runner;
};

} // namespace

std::unique_ptr<JobTask> undoJobsTask(JobContext& context)
{
    return std::make_unique<UndoJobs>(context);
}

} // namespace qs
