#pragma once

#include "models/figures/figurerow.h"
#include "models/figures/jobdetails.h"
#include "models/figures/jobmix.h"
#include "models/figures/jobtimes.h"
#include "models/figures/reading.h"

#include <QHash>
#include <QStringList>

#include <compare>
#include <tuple>
#include <vector>

namespace qs {

struct QueueId {
    QString system;
    QString table; ///< schema-qualified, quoted where SQL needs it
    QString name;

    /// "SCHEMA.NAME", or on a store without schemas "TABLE.NAME".
    QString withSchema() const { return table.section('.', 0, 0) + '.' + name; }

    bool operator==(const QueueId&) const = default;
    std::strong_ordering operator<=>(const QueueId& other) const
    {
        int order = table.compare(other.table);
        order = order != 0 ? order : name.compare(other.name);
        return (order != 0 ? order : system.compare(other.system)) <=> 0;
    }
};

inline size_t qHash(const QueueId& id, size_t seed = 0)
{
    return qHashMulti(seed, id.table, id.name);
}

/// "SCHEMA.NAME" for each queue whose name another has too, or "TABLE.NAME" where they share the schema as well.
QHash<QueueId, QString> labelsOfNamesakes(const QList<QueueId>& queues);

/// One inbox, tenant or group inside a queue.
struct GroupDepth {
    QString name;
    Count ready;
    /// The deepest subdivision (an inbox's chat), or the group itself where there is none.
    QString deepestPart;
    qint64 deepestPartReady = 0;
};

/// What the jobs' own timestamps tell, where finished jobs stay. "Earlier" is the half hour before.
struct QueueActivity {
    std::optional<Seconds> sinceLastStart;
    std::optional<Seconds> runTime;
    std::optional<Seconds> earlierRunTime;
    std::optional<double> earlierArrivalRate;
    qint64 finishedLastMinute = 0;
    qint64 failedLastMinute = 0;
    double earlierFailuresPerMinute = 0;
    /// Between the starts of jobs that had to wait, which shows a rate limit.
    std::optional<Seconds> usualStartGap;
};

/// Ready jobs that a policy keeps behind another job.
struct HeldKey {
    QString policy;
    QString key;
    QString blockingJob;
    QString blockingState;
    qint64 held = 0;
    /// No ready job of the queue is free of this or another key.
    bool holdsAll = false;
    /// Of the oldest of them.
    std::optional<Seconds> waited;
};

struct ErrorCount {
    QString error;
    qint64 jobs = 0;
    qint64 lastMinute = 0;
};

/// The workers' fetch, run without its lock.
struct FetchCost {
    /// From a plain EXPLAIN.
    QString plan;
    bool sorts = false;
    /// Rows that the planner expects to match.
    double estimatedRows = 0;
    /// Partitions that the plan reads, without their schema.
    QStringList partitions;
    qint64 rowsRead = 0;
    qint64 buffers = 0;
    Seconds time{};
    bool timedOut = false;

    /// By work done, which a busy server does not blur as it does time. A healthy fetch reads a handful of each.
    bool isSlow() const { return timedOut || rowsRead >= 2000 || buffers >= 500; }
};

struct QueueStats {
    QueueId id;
    bool paused = false;
    bool deadLetter = false;

    Count ready;
    Count scheduled;
    Count running;
    Count failed;
    /// How long the oldest ready job has been due; zero when none is ready.
    Age oldestReady;

    Rate jobsIn;
    Rate jobsOut;

    /// Running past their expiry, lease or heartbeat.
    Count stuck;
    Seconds longestOverdue{};
    /// Ready jobs that retention deletes within the hour.
    Count expiring;
    Seconds firstExpiry{};
    Reading<QueueActivity> activity;

    std::vector<GroupDepth> deepestGroups;
    std::vector<HeldKey> heldKeys;
    /// Commonest first.
    std::vector<ErrorCount> errors;
    /// Measured for a table's deepest queues only.
    Reading<FetchCost> fetch;

    /// Waiting for something other than a worker or the clock. Those behind a held key count as ready too.
    Count blocked;
    Age oldestBlocked;
    /// The longest waits, first those for something that is gone.
    std::vector<JobGroup> blockers;
    /// Unfinished, and in no state that a worker would take them from.
    Count unaccounted;
    std::vector<JobGroup> unaccountedGroups;
    /// Those among the ready and scheduled jobs that have failed before.
    Count retrying;
    /// Since the oldest of them was created.
    Age oldestRetrying;
    Reading<Attempts> attempts;

    Reading<QueueTimes> times;
    /// Jobs that fail for good, and starts of jobs that have been started before.
    Rate failures;
    Rate retries;
    Reading<JobMix> mix;

    /// Unknown if no job has started, or ended, lately.
    Age percentile(Histogram JobTimes::*of, double share) const;
};

template <Histogram JobTimes::*histogram, int percent>
constexpr FigureRow<QueueStats> percentileRow(const char* id, Metric number)
{
    return {.id = id,
            .source = +[](const QueueStats& queue) { return queue.percentile(histogram, percent / 100.0); },
            .number = number,
            .inMemory = 2h};
}

inline constexpr FigureRow<QueueStats> queueFigures[]{
    {.id = "ready",
     .source = &QueueStats::ready,
     .number = Metric::Ready,
     .isPublic = true,
     .metric = "queue_jobs",
     .help = "Jobs in a state.",
     .isState = true},
    {.id = "scheduled",
     .source = &QueueStats::scheduled,
     .number = Metric::Scheduled,
     .isPublic = true,
     .metric = "queue_jobs",
     .help = "Jobs in a state.",
     .isState = true},
    {.id = "running",
     .source = &QueueStats::running,
     .number = Metric::Running,
     .isPublic = true,
     .metric = "queue_jobs",
     .help = "Jobs in a state.",
     .isState = true},
    {.id = "failed",
     .source = &QueueStats::failed,
     .number = Metric::Failed,
     .isPublic = true,
     .metric = "queue_jobs",
     .help = "Jobs in a state.",
     .isState = true},
    {.id = "oldest_ready_seconds",
     .source = &QueueStats::oldestReady,
     .number = Metric::OldestReady,
     .isPublic = true,
     .metric = "queue_oldest_ready_seconds",
     .help = "How long the oldest ready job has been due.",
     .protocolName = "oldestReady"},
    {.id = "in_per_second",
     .source = &QueueStats::jobsIn,
     .number = Metric::JobsIn,
     .isPublic = true,
     .protocolName = "jobsIn"},
    {.id = "out_per_second",
     .source = &QueueStats::jobsOut,
     .number = Metric::JobsOut,
     .isPublic = true,
     .protocolName = "jobsOut"},
    percentileRow<&JobTimes::wait, 50>("wait_p50_seconds", Metric::WaitP50),
    percentileRow<&JobTimes::wait, 95>("wait_p95_seconds", Metric::WaitP95),
    percentileRow<&JobTimes::wait, 99>("wait_p99_seconds", Metric::WaitP99),
    percentileRow<&JobTimes::run, 50>("run_p50_seconds", Metric::RunP50),
    percentileRow<&JobTimes::run, 95>("run_p95_seconds", Metric::RunP95),
    percentileRow<&JobTimes::run, 99>("run_p99_seconds", Metric::RunP99),
    {.id = "failures_per_second",
     .source = &QueueStats::failures,
     .number = Metric::Failures,
     .isPublic = true,
     .metric = "queue_failures_per_second",
     .help = "Jobs that fail for good.",
     .protocolName = "failures",
     .inMemory = 2h},
    {.id = "retries_per_second",
     .source = &QueueStats::retries,
     .number = Metric::Retries,
     .isPublic = true,
     .metric = "queue_retries_per_second",
     .help = "Starts of jobs that have been started before.",
     .protocolName = "retries",
     .inMemory = 2h},
    {.id = "blocked",
     .source = &QueueStats::blocked,
     .number = Metric{21},
     .isPublic = true,
     .metric = "queue_blocked_jobs",
     .help = "Jobs that wait for something other than a worker or the clock.",
     .inMemory = 2h,
     .isSparse = true},
    {.id = "retrying",
     .source = &QueueStats::retrying,
     .number = Metric::Retrying,
     .isPublic = true,
     .metric = "queue_retrying_jobs",
     .help = "Waiting jobs that have failed before.",
     .inMemory = 2h,
     .isSparse = true},
    {.id = "unaccounted",
     .source = &QueueStats::unaccounted,
     .number = Metric{23},
     .isPublic = true,
     .metric = "queue_unaccounted_jobs",
     .help = "Unfinished jobs in no state that a worker would take them from.",
     .inMemory = 2h,
     .isSparse = true},
    {.id = "oldest_blocked_seconds",
     .source = &QueueStats::oldestBlocked,
     .number = Metric{24},
     .isPublic = true,
     .protocolName = "oldestBlocked",
     .inMemory = 2h,
     .isSparse = true},
    {.id = "oldest_retrying_seconds",
     .source = &QueueStats::oldestRetrying,
     .number = Metric{25},
     .isPublic = true,
     .protocolName = "oldestRetrying",
     .inMemory = 2h,
     .isSparse = true},
};

} // namespace qs
