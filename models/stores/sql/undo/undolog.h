#pragma once

#include "models/stores/sql/operations/jobrows.h"
#include "models/stores/sql/undo/blockfile.h"
#include "models/stores/sql/undo/undostore.h"

#include <QLockFile>

namespace qs {

/// A job whose row can show afterwards whether a transaction took effect.
struct Witness {
    /// Only its id and part keys.
    JobImage job;
    RowState before;
    RowState after;
};

/// A transaction that changes a batch of jobs, or restores some of one. It is logged before its COMMIT is sent.
struct LoggedTransaction {
    enum State : quint8 { Prepared, CommitSent, Committed, Aborted };

    State state = Prepared;
    bool restores = false;
    /// The batch's offset in the SavedRows, and the places of the jobs in it.
    qint64 batch = 0;
    QList<qint32> jobs;
    QString table;
    QString queue;
    ImageColumns columns;
    std::vector<Witness> witnesses;
    /// What the server knows it by, for as long as it is this ServerCopy::instance.
    QString mark;
    QString instance;
    /// This machine's boot. A change of state is not forced to the disk, so it holds only within one.
    QByteArray boot;

    bool isSettled() const { return state >= Committed; }
};

enum class JobFate { Untouched, Changed, Unsettled, Restored };

/// For each saved batch, what has become of each of its jobs.
struct JobFates {
    explicit JobFates(const std::vector<LoggedTransaction>& transactions);
    qint64 count(JobFate fate) const;

    std::map<qint64, std::vector<JobFate>> byBatch;
};

/// The transactions of one run and of its undo. While it is open, no other process can add to them. Failures are
/// Errors.
class UndoLog
{
public:
    explicit UndoLog(const UndoRecord& record);

    static bool isInUse(const UndoRecord& record);
    /// Without its lock. Empty if it has no log.
    static std::vector<LoggedTransaction> read(const UndoRecord& record);

    const std::vector<LoggedTransaction>& transactions() const { return m_transactions; }
    /// It is on the disk when this returns.
    void append(const LoggedTransaction& transaction);
    /// It is written in place, so it works on a full disk.
    void setState(size_t transaction, LoggedTransaction::State state);
    void clear();
    void sync() { m_file.sync(); }
    /// How long the last append waited for the disk.
    Seconds lastDiskWait() const { return m_lastDiskWait; }

private:
    QLockFile m_lock;
    BlockFile m_file;
    std::vector<LoggedTransaction> m_transactions;
    /// Of each transaction, and then of the end.
    std::vector<qint64> m_offsets;
    Seconds m_lastDiskWait{};
};

} // namespace qs
