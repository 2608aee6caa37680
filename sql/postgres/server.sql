-- Who and what the server is. The epoch changes when its counters start again.
SELECT split_part(current_setting('server_version'), ' ', 1) AS version,
       current_database() AS database, d.oid AS database_oid,
       quote_ident(current_user) AS role,
       pg_is_in_recovery() AS standby,
       CASE WHEN pg_last_wal_receive_lsn() > pg_last_wal_replay_lsn()
            THEN extract(epoch FROM now() - pg_last_xact_replay_timestamp()) END AS replay_lag,
       pg_has_role('pg_read_all_stats', 'USAGE') AS sees_all,
       current_setting('autovacuum')::bool AS autovacuum,
       current_setting('track_counts')::bool AS track_counts,
       extract(epoch FROM current_setting('autovacuum_naptime')::interval) AS nap,
       current_setting('autovacuum_max_workers') AS autovacuum_workers,
       current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int
           - coalesce(current_setting('reserved_connections', true)::int, 0) AS connection_slots,
       pg_snapshot_xmax(pg_current_snapshot()) AS next_xid,
       concat_ws('/', extract(epoch FROM pg_postmaster_start_time()), pg_is_in_recovery(),
                 extract(epoch FROM pg_stat_get_db_stat_reset_time(d.oid))) AS epoch
FROM pg_database d
WHERE d.datname = current_database()
