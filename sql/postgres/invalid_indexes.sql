-- This database's INVALID indexes, each with its table; for an index on TOAST, the table that the TOAST belongs to.
-- Without pg_monitor, another role's build does not show its table.
SELECT format('%s.%I', c.relnamespace::regnamespace, c.relname) AS name, t.oid AS relation,
       c.relname ~ '_cc(new|old)\d*$' AS is_copy, i.indisready AS takes_writes,
       EXISTS (SELECT FROM pg_stat_get_progress_info('CREATE INDEX') b
               WHERE b.datid = $1 AND coalesce(b.relid, t.oid) IN (t.oid, t.toast))
       -- A concurrent drop shows no progress, but holds this lock on the index until it is gone.
       OR EXISTS (SELECT FROM pg_locks l WHERE l.database = $1 AND l.relation = c.oid AND l.granted
                    AND l.mode = 'ShareUpdateExclusiveLock') AS in_use
FROM pg_index i
JOIN pg_class c ON c.oid = i.indexrelid AND c.relkind = 'i',
LATERAL (SELECT oid, reltoastrelid AS toast FROM pg_class
         WHERE relkind <> 't' AND (oid = i.indrelid OR reltoastrelid = i.indrelid) OFFSET 0) t
WHERE NOT i.indisvalid
ORDER BY 1
