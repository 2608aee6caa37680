#pragma once

#include "models/figures/sample.h"
#include "models/figures/tablesql.h"
#include "models/remote/jsonvalues.h"

// The fields of a Sample that `serve` sends and the scorecard records, each type after those that it holds. Their names
// are part of the protocol. The scorecard's live run fails if a rule's words depend on a field that is missing here.
namespace qs {

QS_JSON_ENUM(BoringnodeState::Layout, V08)
QS_JSON_ENUM(GaugeKind, ToastSize)
QS_JSON_ENUM(RecurringJob::State, Unknown)
QS_JSON_ENUM(HolderKind, StandbyFeedback)
QS_JSON_ENUM(IndexFit, Serves)
QS_JSON_ENUM(Consumer::Origin, QueueHeartbeat)

QS_JSON_FIELDS(ServerInfo, product, version, database, identity, role, isStandby, seesAllSessions, keepsCounters,
               autovacuumOn, autovacuumNap, autovacuumWorkers, autovacuumWorkersBusy, connectionSlots)
QS_JSON_FIELDS(SessionId, pid, startMicros)
QS_JSON_FIELDS(Session, id, database, user, application, address, backendType, state, waitEvent, query, inThisDatabase,
               isMonitor, isVacuum, transactionAge, queryAge, xidAge, xminAge, subtransactions, overflowed, blockedBy)
QS_JSON_FIELDS(HorizonHolder, kind, name, xidAge, heldFor, session)
QS_JSON_FIELDS(Horizon, holders)
QS_JSON_FIELDS(Subtransactions, deepest, overflowed, slruAccesses, slruDiskReads, accessesPerTransaction)
QS_JSON_FIELDS(Growth, perSecond, watchedFor, before, rowsBefore, isSteady)
QS_JSON_FIELDS(Gauge, kind, name, table, used, limit, growth)
QS_JSON_FIELDS(FreezeAge, gauge, isDatabase)
QS_JSON_FIELDS(SequenceUse, gauge, columnTable, column, columnType, endsAtColumn, endsAtMaximum)
QS_JSON_FIELDS(SlotWal, gauge, isLogical, isActive, isLost)
QS_JSON_FIELDS(StoredSize, gauge, liveRows, deadRows, notVacuumed, overflow)
QS_JSON_FIELDS(InvalidIndex, name, table, isInUse, isCopy, takesWrites)
QS_JSON_FIELDS(NotifyLock, holder, heldFor, waiters)
QS_JSON_FIELDS(Replay, lag, sinceLastCommit, pendingBytes, isPaused, isCutOff, delay)
QS_JSON_FIELDS(ForcedGenericPlan, where, reset)
QS_JSON_FIELDS(UndoHistory, length, holders)
QS_JSON_FIELDS(WriteAheadLog, usedBytes, pendingBytes, readers)
QS_JSON_FIELDS(ServerHealth, sessions, horizon, subtransactions, freezeAge, genericPlans, multixactAge, sequences,
               notifyQueue, notifyLock, slotWal, tableSizes, invalidIndexes, replay, undoHistory)
QS_JSON_FIELDS(VacuumProgress, pid, phase, fractionScanned, runningFor)
QS_JSON_FIELDS(PartitionStats, oid, name, bareName, schema, liveTuples, deadTuples, vacuumThreshold, autovacuumEnabled,
               vacuumCount, changesSinceAnalyze, rowsRead, rowsChanged, sinceVacuum, sinceAnalyze, vacuum, options)
QS_JSON_FIELDS(IndexStats, partition, name, bareName, shape, definition, fit, valid, building, bytes, expectedBytes,
               scans)
QS_JSON_FIELDS(SlotPool, queues, size)
QS_JSON_FIELDS(Consumer, name, queues, connections, listens, sinceFetch, sinceEnqueue, fetchSightings, fetchesMissed,
               watchedFor, sinceHeartbeat, heartbeatMissed, origin, sinceStart, version, application, pools)
QS_JSON_FIELDS(PeriodicTask, name, silentFor, allowed, queue, missing, onlyExplains)
QS_JSON_FIELDS(RecurringJob, name, queue, expression, zone, scheduler, isDeclared, state, why, sinceLastRun, nextRunIn,
               usualGap, lateBy)
QS_JSON_FIELDS(RecurringJobs, jobs, whyPartial, sql)
QS_JSON_FIELDS(Retention, table, keeps, isAssumed, oldest, newest, finishedRows, overdueRows, bytes, deletedRows,
               nothingDeletedFor, wasSeenDeleting, pruner, advice, sql, keptByDesign)
QS_JSON_FIELDS(ArrivalProfile, from, jobs, grain)
QS_JSON_FIELDS(QueueArrivals, queue, profile, silentFor, isSilenceExact)
QS_JSON_FIELDS(TableArrivals, queues, sql)
QS_JSON_FIELDS(ReadLoad, readPerSecond, changedPerSecond, statement)
QS_JSON_FIELDS(BackgroundCommand, name, version, table, sql, status, error)
QS_JSON_FIELDS(Schedule, id, paused, nextRunIn, zoneUnknown)
QS_JSON_FIELDS(BoringnodeState, layout, writer, hasNarrowText, hasBackup, schedules)
QS_JSON_FIELDS(SchemaState, version, background, boringnode)
QS_JSON_FIGURES_AND_FIELDS(TableStats, tableFigures, system, name, partitions, updates, jobsIn, jobsOut, error,
                           isLocked, lockHolders, sessionPids, wantedIndex, fetchEvery, countCost, indexes, consumers,
                           hasWorkerRegistry, clockOffset, periodicTasks, recurringJobs, retention, arrivals, readLoad,
                           schema, unindexedStates, columns)
QS_JSON_FIELDS(QueueId, system, table, name)
QS_JSON_FIELDS(QueueActivity, sinceLastStart, runTime, earlierRunTime, earlierArrivalRate, finishedLastMinute,
               failedLastMinute, earlierFailuresPerMinute, usualStartGap)
QS_JSON_FIELDS(GroupDepth, name, ready, deepestPart, deepestPartReady)
QS_JSON_FIELDS(HeldKey, policy, key, blockingJob, blockingState, held, holdsAll, waited)
QS_JSON_FIELDS(ErrorCount, error, jobs, lastMinute)
QS_JSON_FIELDS(FetchCost, plan, sorts, estimatedRows, partitions, rowsRead, buffers, time, timedOut)
QS_JSON_FIELDS(JobGroup, jobs, waited, exampleJob, waitsFor, status, isGone, advice)
QS_JSON_FIELDS(NamedJob, id, kind, error, attempts, unended, alike, runningFor, worker, workerIsGone, remark)
QS_JSON_FIELDS(Attempts, failedRepeatedly, retried, mostRetried, mostUnended, unclaimable, fetchSkipsUnclaimable, stuck,
               longestRunning)
QS_JSON_ENUM(CommonValue::By, Field)
QS_JSON_FIELDS(CommonValue, by, field, value, share, usual, otherValues)
QS_JSON_FIELDS(KindShare, kind, share)
QS_JSON_FIELDS(JobSample, rows, shares, medianAge, repeated, kinds)
QS_JSON_FIELDS(JobMix, waiting, running, failing)
QS_JSON_FIELDS(Histogram, buckets)
QS_JSON_FIELDS(JobTimes, wait, run, ended, failed)
QS_JSON_FIELDS(QueueTimes, all, byKind, added, isScaledUp)
QS_JSON_FIGURES_AND_FIELDS(QueueStats, queueFigures, id, paused, deadLetter, stuck, longestOverdue, expiring,
                           firstExpiry, activity, deepestGroups, heldKeys, errors, fetch, blockers, unaccountedGroups,
                           attempts, times, mix)
QS_JSON_ENUM(SessionWork::Purpose, Bookkeeping)
QS_JSON_FIELDS(SessionWork, client, statement, purpose, table, wait, blocker, sessions, longest)
QS_JSON_FIELDS(Client, name, connections, isWorker, restarts)
QS_JSON_FIELDS(StatementCost, statement, purpose, table, callsPerSecond, callTime, usualCallTime)
QS_JSON_FIELDS(SessionActivity, samples, work, clients, statements)
QS_JSON_FIELDS(ServerChange, after, at, table, name, text)
QS_JSON_FIELDS(TableScans, table, rowsPerSecond)
QS_JSON_FIELDS(Surroundings, changes, readOnlyBy, scans, rollbacks, deadlocks)
QS_JSON_FIELDS(BlindSpot, what, why, grant, isMinor, prevents)
QS_JSON_FIELDS(WatchCost, coreShare, roundTrips, isRationed, thisPoll, allowedShare, isRaised)
QS_JSON_FIELDS(StoreTraits, evidence, noQueueHint, widenColumn, wideningCost, hasSequences, namesEveryLockHolder)
QS_JSON_FIELDS(Sample, store, activity, surroundings, at, epoch, connectionError, isSlow, server, serverHealth,
               whyJobsAreOld, discovered, tables, queues, blindSpots, cost, writeAheadLog)
QS_JSON_FIELDS(TableSql, pieces, unfinished, periodicTasks, fetch, blockedJobs, unaccountedJobs, lastWrite)

} // namespace qs
