-- Who holds or awaits the lock that NOTIFY takes at commit, which the server's log calls "database 0".
SELECT pid, granted, virtualtransaction
FROM pg_locks
WHERE locktype = 'object' AND classid = 'pg_database'::regclass AND objid = 0 AND pid IS NOT NULL
