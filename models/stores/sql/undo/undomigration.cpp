#include "models/stores/sql/undo/undomigration.h"

#include "models/plans/journal.h"
#include "models/stores/sql/undo/savedrows.h"

#include <numeric>

namespace qs {

namespace {

/// A batch is taken as committed, unless a later one has one of its jobs. Only deleted jobs become witnesses: any other
/// is restored only while its row shows the change.
std::vector<LoggedTransaction> transactionsOfRows(const UndoRecord& record)
{
    std::vector<LoggedTransaction> all;
    QHash<QStringList, size_t> savedBy;
    SavedRows rows(record.rowsPath(), QIODevice::ReadOnly);
    for (qint64 offset = 0, end = 0; const std::optional<SavedBatch> batch = rows.next(end); offset = end) {
        LoggedTransaction transaction{.state = LoggedTransaction::Committed,
                                      .batch = offset,
                                      .jobs = QList<qint32>(std::ssize(batch->jobs)),
                                      .table = batch->table,
                                      .queue = batch->queue,
                                      .columns = batch->columns};
        std::iota(transaction.jobs.begin(), transaction.jobs.end(), 0);
        for (const SavedJob& job : batch->jobs) {
            if (!job.wasDeleted())
                continue;
            const QStringList key{batch->table, batch->queue, job.before.id};
            if (savedBy.value(key, all.size()) < all.size())
                all[savedBy[key]].state = LoggedTransaction::Aborted;
            savedBy[key] = all.size();
            transaction.witnesses.push_back({job.before.keys(), {true}, {false}});
        }
        all.push_back(std::move(transaction));
    }
    return all;
}

/// From the end, each run that ended in good order accounts for its own batches. One that did not leaves its last in
/// doubt; and if an earlier one did not either, there is no telling where that was.
void doubtLastBatches(const UndoRecord& record, const std::vector<JournalEntry>& journal,
                      std::vector<LoggedTransaction>& all)
{
    qint64 accounted = 0;
    int broken = 0;
    for (auto run = record.runs.rbegin(); run != record.runs.rend(); ++run) {
        const auto entry = std::ranges::find(journal, *run, &JournalEntry::run);
        const Result result = entry == journal.end() ? Result() : entry->result;
        const bool endedWell = result.status == Result::Done || result.status == Result::Cancelled ||
                               (record.isFinished && record.runs.size() == 1);
        if (!endedWell)
            ++broken;
        else if (broken == 0)
            accounted += result.jobs.value_or(JobTally()).changed;
    }
    for (auto each = all.rbegin(); each != all.rend() && broken > 0; ++each) {
        const bool isAborted = each->state == LoggedTransaction::Aborted;
        if (accounted > 0) {
            accounted -= isAborted ? 0 : each->jobs.size();
            continue;
        }
        if (!isAborted && !each->witnesses.empty())
            each->state = LoggedTransaction::CommitSent;
        if (broken == 1)
            return;
    }
}

} // namespace

void migrateUndoRecord(const QString& database, UndoRecord& record, UndoLog& log)
{
    const std::vector<JournalEntry> journal = Journal().read(database);
    std::vector<LoggedTransaction> all = transactionsOfRows(record);
    doubtLastBatches(record, journal, all);
    // An undo that did not finish kept no note of what it had put back.
    const bool wasPartlyUndone = std::ranges::any_of(journal, [&](const JournalEntry& entry) {
        return entry.undo && entry.at > record.at && entry.summary.contains('"' + record.summary + '"');
    });
    log.clear();
    for (LoggedTransaction& transaction : all) {
        const bool isDeletion = !transaction.witnesses.empty();
        const bool isInDoubt = wasPartlyUndone && isDeletion && transaction.state != LoggedTransaction::Aborted;
        if (isInDoubt)
            transaction.state = LoggedTransaction::CommitSent;
        if (isInDoubt || transaction.isSettled())
            transaction.witnesses.clear();
        log.append(transaction);
    }
    record.format = UndoRecord::newestFormat;
    UndoStore::save(record);
}

} // namespace qs
