-- Every other backend. pg_blocking_pids is dear, so it runs only for sessions that may be waiting.
SELECT a.pid,
       (extract(epoch FROM a.backend_start) * 1000000)::bigint AS started,
       a.datname, a.usename, a.application_name, a.backend_type, a.state,
       a.datname = current_database() AS here,
       coalesce(host(a.client_addr), CASE WHEN a.client_port = -1 THEN 'local' END) AS address,
       a.wait_event_type || ': ' || a.wait_event AS wait_event,
       -- Text in another database's encoding cannot be converted.
       CASE WHEN a.datid IN (SELECT oid FROM pg_database WHERE pg_encoding_to_char(encoding) = getdatabaseencoding())
            THEN nullif(left(a.query, 2000), '<insufficient privilege>') END AS query,
       extract(epoch FROM clock_timestamp() - a.xact_start) AS transaction_age,
       extract(epoch FROM clock_timestamp() - a.query_start) AS query_age,
       age(a.backend_xid) AS xid_age,
       age(a.backend_xmin) AS xmin_age,
       a.backend_xid, a.backend_xmin,
       {vacuuming} AS vacuuming,
       CASE WHEN a.wait_event_type = 'Lock' OR (a.backend_type IS NULL AND a.backend_xmin IS NOT NULL)
            THEN to_json({blockers}) END AS blocked_by,
       s.subxact_count, s.subxact_overflowed
FROM pg_stat_activity a
LEFT JOIN ({subtransactions}) s ON s.pid = a.pid
WHERE a.pid <> pg_backend_pid()
