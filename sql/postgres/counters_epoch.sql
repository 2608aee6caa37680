-- Changes when this database's counters start again.
SELECT concat_ws('/', extract(epoch FROM pg_postmaster_start_time()), extract(epoch FROM pg_stat_get_db_stat_reset_time(oid))) AS epoch
FROM pg_database WHERE datname = current_database()
