#include "models/figures/format.h"
#include "models/stores/sql/operations/jobcopies.h"
#include "models/stores/sql/operations/settlement.h"
#include "models/stores/sql/undo/savedrows.h"
#include "models/stores/sql/undo/undomigration.h"

#include <span>

namespace qs {

namespace {

class UndoJobs : public Task
{
public:
    explicit UndoJobs(JobContext& context) : m_context(context) {}

    void plan(Plan& plan) override
    {
        plan.summary = "Undo " + plan.request.id.toString();
        m_record = m_context.undo.find(m_context.operation, m_context.filter, plan.request.run);
        m_takesUnsettled = plan.request.restoresUnsettled;
        plan.summary = say(R"(Undo "%1", of %2)", m_record.summary, formatDate(m_record.at));
        if (!m_record.whyNoUndo.isEmpty())
            throw Error("That run has no undo. " + m_record.whyNoUndo);
        if (!QFile::exists(m_record.rowsPath()) && m_record.isUndone)
            return plan.pass("That run has been undone already.");
        m_rows = std::make_unique<SavedRows>(m_record.rowsPath(), QIODevice::ReadOnly);
        m_log = std::make_unique<UndoLog>(m_record);
        if (m_record.format < UndoRecord::newestFormat)
            migrateUndoRecord(m_context.undo.database(), m_record, *m_log);
        settle(m_context, m_record, *m_log);

        const JobFates fates(m_log->transactions());
        listUnsettled(fates, plan);
        plan.jobs = m_planned = fates.count(JobFate::Changed) + (m_takesUnsettled ? m_unsettled : 0);
        if (m_planned == 0 || (m_record.isUndone && !canRestoreAny(fates))) {
            plan.jobs = 0;
            return plan.pass(m_record.isUndone || fates.count(JobFate::Restored) > 0
                                 ? "That run has been undone already."
                                 : "No job is known to have been changed by that run.");
        }
        for (const LoggedTransaction& transaction : m_log->transactions()) {
            const QString table = rowsOf(transaction.table, transaction.columns).operation().sql.table().mainTable;
            if (!plan.tables.contains(table))
                plan.tables << table;
        }
        const QString jobs = formatCount(m_planned, "job");
        plan.pass(say(
            isClone() ? "The run made %1. A copy that has started, or that anything else has touched, is left as it is."
                      : "The rows of %1 were saved. A job that anything has touched since, such as a worker, is left "
                        "as it is.",
            jobs));
        plan.locks = m_context.locks();
        plan.expectedTime = 100ms + Seconds(static_cast<double>(m_planned) / 3000);
        plan.reversal = Reversal::Undoable;
        plan.steps.push_back({.title = say("%1 up to %2, in batches", isClone() ? "Remove" : "Restore", jobs),
                              .sql = "-- The rows in " + m_record.rowsPath()});
    }

    void run(const Plan& plan, const std::stop_token& cancel, const ProgressSink& sink) override
    {
        m_runner = std::make_unique<BatchRunner>(
            m_context.link, BatchRunner::Setup{plan.summary, m_planned, m_context.jobsPerSecond, m_log.get()}, cancel,
            sink);
        for (const auto& entry : JobFates(m_log->transactions()).byBatch) {
            const std::vector<DueJob> due = dueJobs(entry.second);
            const SavedBatch batch = due.empty() ? SavedBatch() : m_rows->at(entry.first);
            m_runner->run(std::ssize(due), std::ssize(due), [&](qsizetype first, qsizetype count) {
                const auto some = std::span(due).subspan(first, count);
                return isClone() ? removeCopies(entry.first, batch, some) : restore(entry.first, batch, some);
            });
        }
        m_log->sync();
        m_record.isUndone = true;
        UndoStore::save(m_record);
        const JobFates fates(m_log->transactions());
        if (fates.count(JobFate::Changed) + fates.count(JobFate::Unsettled) == 0)
            QFile::remove(m_record.rowsPath());
    }

    void addOutcome(Result& result) const override
    {
        addTally(m_runner.get(), m_planned, isClone() ? "removed" : "restored", result);
        if (m_unsettled > 0 && !m_takesUnsettled)
            result.message += say(" Left as unsettled: %1.", formatCount(m_unsettled, "job"));
    }

private:
    /// A job to restore, by its place in its batch.
    struct DueJob {
        qint32 place = 0;
        bool isSurelyChanged = false;
    };

    /// Jobs as they are now, once those that can be are locked.
    struct Present {
        QHash<QString, JobImage> locked;
        QHash<QString, RowState> states;

        bool isHeld(const QString& id) const { return states[id].exists && !locked.contains(id); }
    };

    bool isClone() const { return m_context.operation == JobOperation::Clone; }

    JobRows& rowsOf(const QString& table, const ImageColumns& columns) const
    {
        return m_context.rowsOf(table, m_context.operation, columns);
    }

    std::vector<DueJob> dueJobs(const std::vector<JobFate>& fates) const
    {
        std::vector<DueJob> due;
        for (qint32 place = 0; place < std::ssize(fates); ++place) {
            if (fates[place] == JobFate::Changed || (m_takesUnsettled && fates[place] == JobFate::Unsettled))
                due.push_back({place, fates[place] == JobFate::Changed});
        }
        return due;
    }

    void listUnsettled(const JobFates& fates, Plan& plan)
    {
        m_unsettled = fates.count(JobFate::Unsettled);
        for (const auto& [offset, ofBatch] : fates.byBatch) {
            if (std::ranges::count(ofBatch, JobFate::Unsettled) == 0)
                continue;
            const SavedBatch batch = m_rows->at(offset);
            QStringList ids;
            for (size_t place = 0; place < ofBatch.size(); ++place) {
                if (ofBatch[place] != JobFate::Unsettled)
                    continue;
                ids << batch.jobs.at(place).before.id;
                plan.unsettled.push_back({{.table = batch.table, .name = batch.queue}, ids.last()});
            }
            plan.warn(say("Unsettled in %1: %2.", batch.queue, ids.join(", ")));
        }
        if (m_unsettled > 0) {
            plan.warn(say("A commit was cut off, and the server cannot show whether it took effect, so %1 may have run "
                          "since. %2",
                          formatCount(m_unsettled, "job"),
                          m_takesUnsettled ? "They are restored all the same, as you asked."
                                           : "They are left alone. If you know that they have not run, add "
                                             "--restore-unsettled to `queuescope jobs --undo`."));
        }
    }

    /// What an undo had to leave can come free, as when a later run on the same jobs is undone.
    bool canRestoreAny(const JobFates& fates) const
    {
        for (const auto& [offset, ofBatch] : fates.byBatch) {
            const std::vector<DueJob> due = dueJobs(ofBatch);
            if (due.empty())
                continue;
            const SavedBatch batch = m_rows->at(offset);
            JobRows& rows = rowsOf(batch.table, batch.columns);
            const std::vector<RowState> states = rows.states(batch.queue, imagesOf(batch, due));
            for (size_t i = 0; i < due.size(); ++i) {
                const SavedJob& job = batch.jobs[due[i].place];
                if (states[i].digest == job.digestAfter || mayTakeNewId(rows, job, due[i]))
                    return true;
            }
        }
        return false;
    }

    /// A row with its id is then another job. Where the delete is in doubt, it could be the job itself.
    static bool mayTakeNewId(const JobRows& rows, const SavedJob& job, const DueJob& due)
    {
        return rows.reusesIds() && job.wasDeleted() && due.isSurelyChanged;
    }

    static std::vector<JobImage> imagesOf(const SavedBatch& batch, std::span<const DueJob> due)
    {
        std::vector<JobImage> images;
        for (const DueJob& each : due)
            images.push_back(batch.jobs.at(each.place).before.keys());
        return images;
    }

    static Present lockAndRead(JobRows& rows, const QString& queue, const std::vector<JobImage>& jobs)
    {
        Present present;
        for (const JobImage& job : rows.lock(queue, idsOf(jobs), "true"))
            present.locked[job.id] = job;
        const std::vector<RowState> states = rows.states(queue, jobs);
        for (size_t i = 0; i < jobs.size(); ++i)
            present.states[jobs[i].id] = states[i];
        return present;
    }

    JobTally removeCopies(qint64 offset, const SavedBatch& batch, std::span<const DueJob> due) const
    {
        JobRows& rows = rowsOf(batch.table, batch.columns);
        const Present present = lockAndRead(rows, batch.queue, imagesOf(batch, due));
        JobTally tally;
        std::vector<JobImage> removed;
        LoggedTransaction transaction{.restores = true, .batch = offset};
        for (const DueJob& each : due) {
            const SavedJob& copy = batch.jobs[each.place];
            if (present.states[copy.before.id].digest != copy.digestAfter) {
                ++tally.movedOn;
            } else if (present.isHeld(copy.before.id)) {
                ++tally.held;
            } else {
                removed.push_back(copy.before);
                transaction.jobs << each.place;
            }
        }
        tally.changed = std::ssize(removed);
        if (removed.empty())
            return tally;
        changeAndLog(m_context, *m_log, rows, batch.queue, removed, [&] {
            m_context.execute(removingCopies(rows, batch.queue, idsOf(removed)));
            return transaction;
        });
        return tally;
    }

    JobTally restore(qint64 offset, const SavedBatch& batch, std::span<const DueJob> due) const
    {
        JobRows& rows = rowsOf(batch.table, batch.columns);
        const std::vector<JobImage> images = imagesOf(batch, due);
        const Present present = lockAndRead(rows, batch.queue, images);
        const QHash<QString, QString> newIds = rows.newIdsForTaken(idsOf(images));
        std::map<QString, std::vector<JobImage>> madeImages;
        for (const DueJob& each : due) {
            if (const SavedJob& job = batch.jobs[each.place]; !job.madeId.isEmpty())
                madeImages[job.madeQueue].push_back({job.madeId});
        }
        std::map<QString, Present> made;
        for (const auto& [madeQueue, some] : madeImages)
            made[madeQueue] = lockAndRead(rows, madeQueue, some);

        const OperationSql& operation = rows.operation();
        JobTally tally;
        QStringList statements;
        std::vector<JobImage> restored;
        LoggedTransaction transaction{.restores = true, .batch = offset};
        for (const DueJob& each : due) {
            const SavedJob& job = batch.jobs[each.place];
            const QString& id = job.before.id;
            const bool takesNewId = newIds.contains(id) && mayTakeNewId(rows, job, each);
            const bool madeOne = !job.madeId.isEmpty();
            const Present& replacement = made[job.madeQueue];
            if ((!takesNewId && present.states[id].digest != job.digestAfter) ||
                (madeOne && replacement.states[job.madeId].digest != job.madeDigest)) {
                ++tally.movedOn;
            } else if ((!takesNewId && present.isHeld(id)) || replacement.isHeld(job.madeId)) {
                ++tally.held;
            } else {
                if (madeOne)
                    statements << say("DELETE FROM %1 WHERE %2", operation.sql.table().reference,
                                      operation.sql.among(job.madeQueue, {job.madeId}));
                const JobImage& image =
                    restored.emplace_back(takesNewId ? rows.withId(job.before, newIds[id]) : job.before);
                const auto now = present.locked.constFind(image.id);
                statements << rows.restoring(batch.queue, image, now == present.locked.constEnd() ? nullptr : &*now);
                transaction.jobs << each.place;
                tally.renumbered += takesNewId ? 1 : 0;
            }
        }
        tally.changed = std::ssize(restored);
        if (restored.empty())
            return tally;
        statements << operation.filled(operation.description.afterUndo, batch.queue, idsOf(restored));
        changeAndLog(m_context, *m_log, rows, batch.queue, restored, [&] {
            m_context.execute(statements);
            return transaction;
        });
        return tally;
    }

    JobContext& m_context;
    UndoRecord m_record;
    bool m_takesUnsettled = false;
    qint64 m_planned = 0;
    qint64 m_unsettled = 0;
    std::unique_ptr<SavedRows> m_rows;
    std::unique_ptr<UndoLog> m_log;
    std::unique_ptr<BatchRunner> m_runner;
};

} // namespace

std::unique_ptr<Task> undoJobsTask(JobContext& context)
{
    return std::make_unique<UndoJobs>(context);
}

} // namespace qs
