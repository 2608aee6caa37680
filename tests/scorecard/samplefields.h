#pragma once

#include "models/sample/sample.h"
#include "models/sample/tablesql.h"
#include "tests/scorecard/jsonvalues.h"

// The fields that a recording keeps, each type after those that it holds. Enums are kept by number.
// The live run fails if a rule's words depend on a field that is missing here.
namespace qs {

QS_RECORDED(ServerInfo, product, version, database, identity, role, isStandby, seesAllSessions, keepsCounters,
            autovacuumOn, autovacuumNap, autovacuumWorkers, autovacuumWorkersBusy, connectionSlots)
QS_RECORDED(SessionId, pid, startMicros)
QS_RECORDED(Session, id, database, user, application, address, backendType, state, waitEvent, query, inThisDatabase,
            isMonitor, isVacuum, transactionAge, queryAge, xidAge, xminAge, subtransactions, overflowed, blockedBy)
QS_RECORDED(HorizonHolder, kind, name, xidAge, heldFor, session)
QS_RECORDED(Horizon, holders)
QS_RECORDED(Subtransactions, deepest, overflowed, slruAccesses, slruDiskReads, accessesPerTransaction)
QS_RECORDED(Growth, perSecond, watchedFor, before, rowsBefore, isSteady)
QS_RECORDED(Gauge, kind, name, table, used, limit, growth)
QS_RECORDED(FreezeAge, gauge, isDatabase)
QS_RECORDED(SequenceUse, gauge, columnTable, column, columnType, endsAtColumn, endsAtMaximum)
QS_RECORDED(SlotWal, gauge, isLogical, isActive, isLost)
QS_RECORDED(StoredSize, gauge, liveRows, deadRows, notVacuumed, overflow)
QS_RECORDED(InvalidIndex, name, table, isInUse, isCopy, takesWrites)
QS_RECORDED(NotifyLock, holder, heldFor, waiters)
QS_RECORDED(Replay, lag, sinceLastCommit, pendingBytes, isPaused, isCutOff, delay)
QS_RECORDED(ForcedGenericPlan, where, reset)
QS_RECORDED(ServerHealth, sessions, horizon, subtransactions, freezeAge, genericPlans, multixactAge, sequences,
            notifyQueue, notifyLock, slotWal, tableSizes, invalidIndexes, replay)
QS_RECORDED(VacuumProgress, pid, phase, fractionScanned, runningFor)
QS_RECORDED(PartitionStats, oid, name, bareName, schema, liveTuples, deadTuples, vacuumThreshold, autovacuumEnabled,
            vacuumCount, changesSinceAnalyze, rowsRead, rowsChanged, sinceVacuum, sinceAnalyze, vacuum, options)
QS_RECORDED(IndexStats, partition, name, bareName, shape, definition, fit, valid, building, bytes, expectedBytes, scans)
QS_RECORDED(Consumer, name, queues, connections, listens, sinceFetch, sinceEnqueue, fetchSightings, fetchesMissed,
            watchedFor, sinceHeartbeat, heartbeatMissed, origin, sinceStart, version, application)
QS_RECORDED(PeriodicTask, name, silentFor, allowed, queue, missing, onlyExplains)
QS_RECORDED(RecurringJob, name, queue, expression, zone, scheduler, isDeclared, state, why, sinceLastRun, nextRunIn,
            usualGap, lateBy)
QS_RECORDED(RecurringJobs, jobs, whyPartial, sql)
QS_RECORDED(Retention, table, keeps, isAssumed, oldest, newest, finishedRows, overdueRows, bytes, deletedRows,
            nothingDeletedFor, wasSeenDeleting, pruner, advice, sql, keptByDesign)
QS_RECORDED(ArrivalProfile, from, jobs, grain)
QS_RECORDED(QueueArrivals, queue, profile, silentFor, isSilenceExact)
QS_RECORDED(TableArrivals, queues, sql)
QS_RECORDED(ReadLoad, readPerSecond, changedPerSecond, statement)
QS_RECORDED(BackgroundCommand, name, version, table, sql, status, error)
QS_RECORDED(Schedule, id, paused, nextRunIn, zoneUnknown)
QS_RECORDED(BoringnodeState, layout, writer, hasNarrowText, hasBackup, schedules)
QS_RECORDED(SchemaState, version, background, boringnode)
QS_RECORDED(TableStats, system, name, partitions, liveTuples, deadTuples, vacuumThreshold, inserts, updates, deletes,
            jobsIn, jobsOut, error, isLocked, lockHolders, sessionPids, wantedIndex, fetchEvery, countCost, indexes,
            consumers, hasWorkerRegistry, clockOffset, periodicTasks, recurringJobs, retention, arrivals, readLoad,
            schema, unindexedStates, columns)
QS_RECORDED(QueueId, system, table, name)
QS_RECORDED(QueueActivity, sinceLastStart, runTime, earlierRunTime, earlierArrivalRate, finishedLastMinute,
            failedLastMinute, earlierFailuresPerMinute, usualStartGap)
QS_RECORDED(GroupDepth, name, ready, deepestPart, deepestPartReady)
QS_RECORDED(HeldKey, policy, key, blockingJob, blockingState, held, holdsAll, waited)
QS_RECORDED(ErrorCount, error, jobs, lastMinute)
QS_RECORDED(FetchCost, plan, sorts, estimatedRows, partitions, rowsRead, buffers, time, timedOut)
QS_RECORDED(JobGroup, jobs, waited, exampleJob, waitsFor, status, isGone, advice)
QS_RECORDED(NamedJob, id, kind, error, attempts, unended, alike, runningFor, worker, workerIsGone, remark)
QS_RECORDED(Attempts, failedRepeatedly, retried, mostRetried, mostUnended, unclaimable, stuck, longestRunning)
QS_RECORDED(Histogram, buckets)
QS_RECORDED(JobTimes, wait, run, ended, failed)
QS_RECORDED(QueueTimes, all, byKind, added)
QS_RECORDED(QueueStats, id, paused, deadLetter, ready, scheduled, running, failed, oldestReady, jobsIn, jobsOut, stuck,
            longestOverdue, expiring, firstExpiry, activity, deepestGroups, heldKeys, errors, fetch, blocked,
            oldestBlocked, blockers, unaccounted, unaccountedGroups, retrying, oldestRetrying, attempts, times,
            failures, retries)
QS_RECORDED(BlindSpot, what, why, grant, isMinor)
QS_RECORDED(WatchCost, coreShare, roundTrips, isRationed, thisPoll, allowedShare, isRaised)
QS_RECORDED(Sample, at, epoch, connectionError, isSlow, server, serverHealth, whyJobsAreOld, discovered, tables, queues,
            blindSpots, cost)
QS_RECORDED(TableSql, pieces, unfinished, periodicTasks, fetch, blockedJobs, unaccountedJobs, lastWrite)

} // namespace qs
