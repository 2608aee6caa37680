#pragma once

#include "models/figures/figurerow.h"
#include "models/figures/gauge.h"

#include <QStringList>

#include <vector>

namespace qs {

/// A pid alone is reused; with its start time it names one session.
struct SessionId {
    int pid = 0;
    qint64 startMicros = 0; ///< 0 without pg_monitor

    bool operator==(const SessionId&) const = default;
};

/// Subtransaction ids that a backend can cache before it overflows.
constexpr int subtransactionLimit = 64;

struct Session {
    SessionId id;
    QString database;
    QString user;
    QString application;
    QString address;
    QString backendType;
    QString state; ///< empty without pg_monitor
    QString waitEvent;
    QString query;
    bool inThisDatabase = false;
    bool isMonitor = false;
    bool isVacuum = false;
    std::optional<Seconds> transactionAge;
    std::optional<Seconds> queryAge;
    /// Transactions begun since its own id, and since its snapshot.
    std::optional<qint64> xidAge;
    std::optional<qint64> xminAge;
    std::optional<int> subtransactions;
    bool overflowed = false;
    std::vector<int> blockedBy;

    bool waitsForLock() const { return waitEvent.startsWith(u"Lock: "); }

    /// An idle session has nothing to send but notifications, and this one's client does not take them.
    bool isStuckListener() const { return state == u"idle" && waitEvent == u"Client: ClientWrite"; }
};

struct Subtransactions {
    /// The largest count of any backend.
    Count deepest;
    /// Backends seen overflowed in this poll.
    Reading<std::vector<Session>> overflowed;
    /// pg_subtrans page accesses.
    Rate slruAccesses;
    Rate slruDiskReads;
    /// Over ten seconds. Savepoints alone cost about one; readers of an overflowed transaction's rows cost many.
    Rate accessesPerTransaction;
};

enum class HolderKind { Transaction, Query, PreparedTransaction, ReplicationSlot, StandbyFeedback };

/// Something that keeps vacuum from removing dead rows.
struct HorizonHolder {
    HolderKind kind = HolderKind::Transaction;
    QString name; ///< "pid 4121", a transaction's gid or a slot's name
    qint64 xidAge = 0;
    /// By the server's clock where it records a start, else how long it has been seen not to move.
    Seconds heldFor{};
    std::optional<Session> session;

    bool ownsId() const { return kind == HolderKind::PreparedTransaction || (session && session->xidAge == xidAge); }
};

struct Horizon {
    /// Oldest first.
    std::vector<HorizonHolder> holders;

    qint64 xidAge() const { return holders.empty() ? 0 : holders.front().xidAge; }
};

/// The table, or other database, with the oldest unfrozen transaction id or multixact id.
struct FreezeAge {
    /// It has that name, and its age is what is used.
    Gauge gauge;
    bool isDatabase = false;
};

/// An index that a concurrent build, rebuild or drop has not finished with.
struct InvalidIndex {
    QString name; ///< with its schema
    /// The queue table that it is on or beside.
    QString table;
    /// A session is, or may be, at work on it now.
    bool isInUse = false;
    /// The copy that a REINDEX CONCURRENTLY made or replaced.
    bool isCopy = false;
    /// Every write to its table still updates it.
    bool takesWrites = false;
};

/// The lock that a transaction takes to commit if it has run NOTIFY. There is one for the whole server.
struct NotifyLock {
    std::optional<int> holder;
    /// How long the same transaction has been seen to hold it.
    Seconds heldFor{};
    std::vector<int> waiters;
};

/// How a standby stands to its primary.
struct Replay {
    /// For how long there have been changes that it has not replayed; zero beside an idle primary.
    Age lag;
    /// Since the last transaction that it replayed was committed.
    std::optional<Seconds> sinceLastCommit;
    /// WAL that it knows of and has not replayed.
    qint64 pendingBytes = 0;
    bool isPaused = false;
    bool isCutOff = false;
    /// Its recovery_min_apply_delay.
    Seconds delay{};
};

struct ForcedGenericPlan {
    QString where;
    /// The statement that undoes it.
    QString reset;
};

/// The old row versions that InnoDB keeps until no snapshot needs them.
struct UndoHistory {
    /// Committed transactions that have not been purged.
    qint64 length = 0;
    /// Sessions that may hold purge back, the oldest first.
    std::vector<int> holders;
};

/// The write-ahead log of an SQLite file.
struct WriteAheadLog {
    /// Written since the log last started over, and the part of it that no checkpoint has copied to the database.
    qint64 usedBytes = 0;
    qint64 pendingBytes = 0;
    /// The processes whose read transactions keep a checkpoint from going on, as in "pid 4121 (python3)".
    QStringList readers;
};

/// What a database server shows of itself, beside its queues.
struct ServerHealth {
    Reading<std::vector<Session>> sessions;
    Reading<Horizon> horizon;
    Subtransactions subtransactions;
    Reading<FreezeAge> freezeAge;
    Reading<std::vector<ForcedGenericPlan>> genericPlans;
    Reading<FreezeAge> multixactAge;
    Reading<std::vector<SequenceUse>> sequences;
    Reading<Gauge> notifyQueue;
    Reading<NotifyLock> notifyLock;
    Reading<std::vector<SlotWal>> slotWal;
    Reading<std::vector<StoredSize>> tableSizes;
    Reading<std::vector<InvalidIndex>> invalidIndexes;
    /// Not applicable on a primary.
    Reading<Replay> replay;
    Reading<UndoHistory> undoHistory = Reading<UndoHistory>::notApplicable("only MySQL has one");

    static ServerHealth notApplicable(const QString& why)
    {
        const Rate noRate = Rate::notApplicable(why);
        const auto noSessions = decltype(sessions)::notApplicable(why);
        return {noSessions,
                decltype(horizon)::notApplicable(why),
                {Count::notApplicable(why), noSessions, noRate, noRate, noRate},
                decltype(freezeAge)::notApplicable(why),
                decltype(genericPlans)::notApplicable(why),
                decltype(multixactAge)::notApplicable(why),
                decltype(sequences)::notApplicable(why),
                decltype(notifyQueue)::notApplicable(why),
                decltype(notifyLock)::notApplicable(why),
                decltype(slotWal)::notApplicable(why),
                decltype(tableSizes)::notApplicable(why),
                decltype(invalidIndexes)::notApplicable(why),
                decltype(replay)::notApplicable(why)};
    }
};

inline Count horizonAgeOf(const ServerHealth& health)
{
    const Reading<Horizon>& horizon = health.horizon;
    return horizon.isKnown() ? Count(horizon->xidAge(), horizon.quality(), horizon.readAt()) : Count();
}

inline constexpr FigureRow<ServerHealth> serverFigures[]{
    {.id = "deepest_subtransactions",
     .source = +[](const ServerHealth& health) { return health.subtransactions.deepest; },
     .number = Metric::Subtransactions,
     .metric = "deepest_subtransactions",
     .help = "Most subtransactions of any backend; 65 means overflowed."},
    {.id = "subtrans_accesses_per_second",
     .source = +[](const ServerHealth& health) { return health.subtransactions.slruAccesses; },
     .number = Metric::SubtransTraffic,
     .metric = "subtrans_accesses_per_second",
     .help = "Page accesses of pg_subtrans."},
    {.id = "xmin_horizon_age",
     .source = horizonAgeOf,
     .number = Metric::HorizonAge,
     .metric = "xmin_horizon_age_transactions",
     .help = "Age of the oldest holder of the xmin horizon."},
};

struct ServerInfo {
    QString product = "PostgreSQL";

    QString version;
    QString database;
    /// Tells this database from others in the journal, however it is reached.
    QString identity;
    QString role; ///< quoted where SQL needs it
    bool isStandby = false;
    bool seesAllSessions = false;
    bool keepsCounters = true;
    bool autovacuumOn = true;
    Seconds autovacuumNap{};
    int autovacuumWorkers = 0;
    int autovacuumWorkersBusy = 0;
    /// Those that ordinary roles may use.
    int connectionSlots = 0;
};

} // namespace qs
