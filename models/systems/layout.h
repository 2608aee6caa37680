#pragma once

#include "models/figures/dialect.h"
#include "models/figures/units.h"

#include <QHash>

#include <functional>
#include <optional>
#include <vector>

namespace qs {

/// One value of a description; docs/descriptions.md and libraries.md say what each means.
struct SqlPart {
    /// Null where it is not given, and empty where an override takes it away.
    QString text;

    explicit operator bool() const { return !text.isEmpty(); }
    /// In parentheses, or the fallback where the system has none.
    QString orElse(const QString& fallback) const;
    bool operator==(const SqlPart&) const = default;
};

/// Expressions over one job's row.
struct JobColumns {
    SqlPart queue, ready, dueAt, isDue, running, failed, finished, unfinished, finishedLately;
    SqlPart createdAt, startedAt, finishedAt, stuckAt, expiresAt;
    SqlPart group, subgroup, id, kind, error, payload;
    SqlPart attempts, retrying, unended, unclaimable, worker, workerIsGone, stuckAdvice;

    bool operator==(const JobColumns&) const = default;
};

/// How workers take jobs.
struct FetchMethod {
    SqlPart order, otherOrder, indexKeys, indexWhere, indexName, channel;
    /// A regular expression for the statement that fetches, where that does not name the table or skip locked rows.
    SqlPart statement;
    /// How often a consumer fetches even when idle, where the library fixes that.
    std::optional<Seconds> every;

    bool operator==(const FetchMethod&) const = default;
};

/// Whole queries about the library's own state.
struct StatusQueries {
    SqlPart queueList, held, scheduler, supervisor, consumers, schemaVersion, background;
    SqlPart blocked, unaccounted, lastWrite, scheduleList, retention, allJobs;
    /// The name of the table that finished jobs move to; {queue} stands for the name of a table's only queue.
    SqlPart archive;
    /// The library whose code reads its schedules.
    SqlPart schedules;

    bool operator==(const StatusQueries&) const = default;
};

/// How to enqueue one run of a schedule by hand, and to take it back.
struct ScheduleRunning {
    SqlPart find, enqueue, waitingJob, dequeue;

    bool operator==(const ScheduleRunning&) const = default;
};

/// What only the search for jobs, one job's detail and the operations use.
struct JobListing {
    SqlPart scheduled, isBlocked, ended, status, idFilter, attemptList, facts, claim;
    SqlPart changedAt, setPayload;
    /// The path of the application's own data in a payload that the library wraps.
    SqlPart arguments;

    bool operator==(const JobListing&) const = default;
};

/// One way for a job to wait for a worker.
struct WaitingKind {
    QString where;
    QString dueAt; ///< empty when the table does not record it
    QString isDue; ///< "dueAt has passed", in the form that an index can use

    bool operator==(const WaitingKind&) const = default;
};

/// How one version of a system keeps its jobs, on one kind of store.
struct Layout {
    JobColumns jobs;
    FetchMethod fetch;
    StatusQueries status;
    JobListing listing;
    ScheduleRunning scheduleRun;
    /// Kinds of waiting beside the one that jobs.ready gives.
    std::vector<WaitingKind> alsoWaiting;
    /// No ready row is also running or failed, so counts need not test for it and can stay inside an index.
    bool statesExclusive = false;
    /// The workers' fetch picks an unclaimable row and then fails, where others pass over it.
    bool unclaimableStopsFetch = false;
    /// A table is named after its only queue in lower case.
    bool lowersQueueNames = false;
    /// Its times have no zone, and do not follow the session's.
    bool isUtc = false;
    /// The zone that such times are written in, where it is not UTC.
    QString timeZone;

    /// Every part, under its key in a description.
    std::vector<std::pair<QString, SqlPart*>> parts();
    /// Takes over whatever the other gives.
    void overlay(Layout changes);

    using Fill = std::function<QString(const QString&, const QHash<QString, QString>&)>;
    /// Fills in these placeholders, {now} among them, and gives its times their zone if the store can.
    void bind(bool storeHasZones, QHash<QString, QString> pieces, const Fill& fill);

    /// Every kind of waiting of a bound layout, the one that workers fetch first.
    std::vector<WaitingKind> waitingKinds() const;
    /// Finished jobs stay and are dated, so their own times give each queue's rates.
    bool datesJobs() const { return jobs.createdAt && jobs.startedAt; }

    bool operator==(const Layout&) const = default;
};

} // namespace qs
