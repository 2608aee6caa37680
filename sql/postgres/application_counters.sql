-- Rollbacks, deadlocks, and the rows that scans have read from each table that is not small.
SELECT 'rollbacks', pg_stat_get_db_xact_rollback(oid) FROM pg_database WHERE datname = current_database()
UNION ALL
SELECT 'deadlocks', pg_stat_get_db_deadlocks(oid) FROM pg_database WHERE datname = current_database()
UNION ALL
(SELECT 'scans ' || relname, pg_stat_get_tuples_returned(oid) FROM pg_class
 WHERE relkind = 'r' AND oid >= 16384 AND relpages >= 50 ORDER BY relpages DESC LIMIT 500)
