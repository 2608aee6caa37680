#pragma once

#include "models/figures/boringnodestate.h"
#include "models/figures/figurerow.h"
#include "models/figures/reading.h"
#include "models/figures/recurring.h"
#include "models/figures/workers.h"

#include <QHash>

#include <vector>

namespace qs {

using RelationId = quint32;

struct VacuumProgress {
    int pid = 0;
    QString phase; ///< empty without pg_monitor
    std::optional<double> fractionScanned;
    std::optional<Seconds> runningFor;
};

/// A table that holds rows: a partition, or a table that has none.
struct PartitionStats {
    RelationId oid = 0;
    QString name;
    QString bareName;
    QString schema;
    qint64 liveTuples = 0;
    qint64 deadTuples = 0;
    /// Dead tuples at which autovacuum takes it, with the table's own options applied.
    qint64 vacuumThreshold = 0;
    bool autovacuumEnabled = true;
    qint64 vacuumCount = 0;
    qint64 changesSinceAnalyze = 0;
    qint64 rowsRead = 0;
    qint64 rowsChanged = 0;
    std::optional<Seconds> sinceVacuum;
    std::optional<Seconds> sinceAnalyze;
    std::optional<VacuumProgress> vacuum;
    /// Its storage parameters.
    QHash<QString, QString> options;
};

enum class IndexFit { Unrelated, WrongShape, Invalid, Serves };

struct IndexStats {
    RelationId partition = 0;
    QString name; ///< with its schema
    QString bareName;
    /// "(name, priority DESC) WHERE …"
    QString shape;
    QString definition;
    /// How it stands to the fetch.
    IndexFit fit = IndexFit::Unrelated;
    bool valid = true;
    bool building = false;
    qint64 bytes = 0;
    std::optional<qint64> expectedBytes;
    qint64 scans = 0;

    double bloat() const
    {
        return expectedBytes ? static_cast<double>(bytes) / static_cast<double>(*expectedBytes) : 0;
    }
    bool isBloated() const { return valid && bytes >= (2 << 20) && bloat() >= 5; }
};

/// Periodic work of the library itself.
struct PeriodicTask {
    QString name;
    Seconds silentFor{};
    Seconds allowed{};
    /// The queue whose jobs wait for it, if there is one.
    QString queue;
    /// A clause such as "no scheduler is registered", where the library's registry has no process for it.
    QString missing;
    /// Its silence explains a late schedule, but is no trouble by itself.
    bool onlyExplains = false;

    bool isSilent() const { return silentFor > allowed; }
    bool isDown() const { return isSilent() || !missing.isEmpty(); }
};

/// An index command that a library has queued to finish a migration.
struct BackgroundCommand {
    QString name;
    int version = 0;
    QString table;
    QString sql;
    /// The library's word, or "abandoned".
    QString status;
    QString error;

    bool isStuck() const { return status == u"failed" || status == u"abandoned"; }
};

struct SchemaState {
    std::optional<int> version;
    /// Unfinished ones, in order.
    std::vector<BackgroundCommand> background;
    std::optional<BoringnodeState> boringnode;
};

/// Rows that others read for each row that they change.
struct ReadLoad {
    double readPerSecond = 0;
    double changedPerSecond = 0;
    /// The likeliest statement, from pg_stat_statements.
    QString statement;

    double readPerChange() const { return readPerSecond / std::max(changedPerSecond, 1.0); }
    bool isHeavy() const { return readPerSecond >= 20'000 && changedPerSecond > 0 && readPerChange() >= 1000; }
};

/// A queue table, summed over its partitions.
struct TableStats {
    QString system;
    QString name;
    std::vector<PartitionStats> partitions;

    Count liveTuples;
    Count deadTuples;
    Count vacuumThreshold;
    Rate inserts;
    Rate updates;
    Rate deletes;
    /// Of all its queues together, from those counters.
    Rate jobsIn;
    Rate jobsOut;

    /// Why its rows cannot be read; empty when they can.
    QString error;
    bool isLocked = false;
    std::vector<int> lockHolders;
    /// Sessions whose latest statement names it.
    std::vector<int> sessionPids;

    /// The shape of the index that the fetch needs; empty where its order is not known.
    QString wantedIndex;
    /// How often a consumer fetches even when idle, where the library fixes that.
    std::optional<Seconds> fetchEvery;
    /// The server's time for one count of its jobs.
    Seconds countCost{};
    Reading<std::vector<IndexStats>> indexes;
    Reading<std::vector<Consumer>> consumers;
    /// The library lists its workers itself, so one that is not among the consumers does not run.
    bool hasWorkerRegistry = false;
    /// How far the times that are written into it lie before the server's; zero unless they seem to be in another zone.
    Reading<Seconds> clockOffset;
    Reading<std::vector<PeriodicTask>> periodicTasks;
    Reading<RecurringJobs> recurringJobs = Reading<RecurringJobs>::notApplicable("it stores no schedules");
    Reading<std::vector<Retention>> retention =
        Reading<std::vector<Retention>>::notApplicable("it deletes no old jobs");
    Reading<TableArrivals> arrivals = Reading<TableArrivals>::notApplicable("it keeps no finished jobs");
    Reading<ReadLoad> readLoad;
    Reading<SchemaState> schema;
    /// Of ready, running and failed: those that are too costly to count, and that a partial index would make cheap.
    Reading<QStringList> unindexedStates;
    QStringList columns;
};

inline constexpr FigureRow<TableStats> tableFigures[]{
    {.id = "inserts_per_second",
     .source = &TableStats::inserts,
     .number = Metric::Inserts,
     .isPublic = true,
     .metric = "table_inserts_per_second",
     .help = "Estimated new rows.",
     .protocolName = "inserts",
     .inMemory = 2h,
     .isSparse = true},
    {.id = "deletes_per_second",
     .source = &TableStats::deletes,
     .number = Metric::Deletes,
     .isPublic = true,
     .protocolName = "deletes",
     .inMemory = 2h,
     .isSparse = true},
    {.id = "dead_tuples",
     .source = &TableStats::deadTuples,
     .number = Metric::DeadTuples,
     .isPublic = true,
     .metric = "table_dead_tuples",
     .help = "The server's estimate of dead rows.",
     .protocolName = "deadTuples"},
    {.id = "live_tuples",
     .source = &TableStats::liveTuples,
     .number = Metric::LiveTuples,
     .isPublic = true,
     .metric = "table_live_tuples",
     .help = "The server's estimate of live rows.",
     .protocolName = "liveTuples"},
    {.id = "vacuum_threshold",
     .source = &TableStats::vacuumThreshold,
     .number = Metric::VacuumThreshold,
     .isPublic = true,
     .metric = "table_vacuum_threshold_tuples",
     .help = "Dead rows at which autovacuum takes the table.",
     .protocolName = "vacuumThreshold"},
};

} // namespace qs
