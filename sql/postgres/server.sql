-- Who and what the server is. Whatever a managed server may refuse stands in a statement of its own.
SELECT split_part(current_setting('server_version'), ' ', 1) AS version,
       current_database() AS database, (SELECT oid FROM pg_database WHERE datname = current_database()) AS database_oid,
       quote_ident(current_user) AS role,
       pg_is_in_recovery() AS standby,
       pg_has_role('pg_read_all_stats', 'USAGE') AS sees_all,
       current_setting('autovacuum')::bool AS autovacuum,
       current_setting('track_counts')::bool AS track_counts,
       extract(epoch FROM current_setting('autovacuum_naptime')::interval) AS nap,
       current_setting('autovacuum_max_workers') AS autovacuum_workers,
       current_setting('autovacuum_vacuum_threshold') AS vacuum_base,
       current_setting('autovacuum_vacuum_scale_factor') AS vacuum_scale,
       current_setting('autovacuum_vacuum_max_threshold', true) AS vacuum_cap,
       current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int
           - coalesce(current_setting('reserved_connections', true)::int, 0) AS connection_slots
