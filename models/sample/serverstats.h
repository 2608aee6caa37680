#pragma once

#include "models/sample/reading.h"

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

/// The table, or other database, with the oldest unfrozen transaction id.
struct FreezeAge {
    QString name;
    qint64 age = 0;
    bool isDatabase = false;
};

struct ForcedGenericPlan {
    QString where;
    /// The statement that undoes it.
    QString reset;
};

/// What a database server shows of itself, beside its queues.
struct ServerHealth {
    Reading<std::vector<Session>> sessions;
    Reading<Horizon> horizon;
    Subtransactions subtransactions;
    Reading<FreezeAge> freezeAge;
    Reading<std::vector<ForcedGenericPlan>> genericPlans;

    static ServerHealth notApplicable(const QString& why)
    {
        const Rate noRate = Rate::notApplicable(why);
        const auto noSessions = decltype(sessions)::notApplicable(why);
        return {noSessions,
                decltype(horizon)::notApplicable(why),
                {Count::notApplicable(why), noSessions, noRate, noRate, noRate},
                decltype(freezeAge)::notApplicable(why),
                decltype(genericPlans)::notApplicable(why)};
    }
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
