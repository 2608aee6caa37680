-- Who holds, or is queued for, the lock that keeps readers out of a table.
SELECT DISTINCT coalesce(l.pid, 0) AS pid
FROM pg_locks l
WHERE l.mode = 'AccessExclusiveLock'
  AND l.database = (SELECT oid FROM pg_database WHERE datname = current_database())
  AND (l.relation = ANY ($1::oid[]) OR l.relation IN (SELECT oid FROM ({partitions}) p))
