-- Vacuums running in this database.
SELECT v.relid, v.pid, v.phase, v.heap_blks_scanned::float8 / nullif(v.heap_blks_total, 0) AS scanned,
       extract(epoch FROM now() - a.xact_start) AS running_for
FROM pg_stat_progress_vacuum v
LEFT JOIN pg_stat_activity a ON a.pid = v.pid
WHERE v.datname = current_database()
