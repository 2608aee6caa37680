SELECT relid::regclass, n_live_tup, n_dead_tup, last_vacuum, last_autovacuum, last_autoanalyze, reloptions,
       current_setting('autovacuum') AS autovacuum
FROM pg_stat_user_tables JOIN pg_class c ON c.oid = relid
WHERE relid = {table_name}::regclass OR pg_partition_root(relid) = {table_name}::regclass;
