SELECT c.oid::regclass AS name, pg_size_pretty(pg_relation_size(c.oid)) AS rows_size,
       pg_stat_get_live_tuples(c.oid) AS live_rows, pg_size_pretty(pg_relation_size(t.oid)) AS toast_size,
       pg_stat_get_live_tuples(t.oid) AS live_chunks, pg_stat_get_dead_tuples(t.oid) AS dead_chunks,
       pg_stat_get_last_autovacuum_time(t.oid) AS toast_last_autovacuum, t.reloptions AS toast_options
FROM pg_class c LEFT JOIN pg_class t ON t.oid = c.reltoastrelid
WHERE c.oid = {table_name}::regclass OR c.oid IN (SELECT relid FROM pg_partition_tree({table_name}));
