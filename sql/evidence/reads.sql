SELECT relid::regclass, seq_tup_read + coalesce(idx_tup_fetch, 0) AS rows_read, n_tup_upd + n_tup_del AS rows_changed
FROM pg_stat_user_tables
WHERE relid = {table_name}::regclass OR pg_partition_root(relid) = {table_name}::regclass;
