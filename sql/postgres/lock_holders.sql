-- Who holds, or is queued for, a lock that keeps readers out of a relation. A prepared transaction has no pid.
SELECT DISTINCT relation, coalesce(pid, 0) AS pid
FROM pg_locks
WHERE mode = 'AccessExclusiveLock' AND relation IS NOT NULL AND database = $1
