-- What the clients of this database are doing, or ran last. It is asked several times a second, and the joins of
-- pg_stat_activity cost more to plan than this does to run.
SELECT a.pid, pg_get_userbyid(a.usesysid) AS usename, a.application_name, a.backend_type, a.state, true AS here,
       coalesce(host(a.client_addr), CASE WHEN a.client_port = -1 THEN 'local' END) AS address,
       a.wait_event_type || ': ' || a.wait_event AS wait_event,
       left(a.query, 2000) AS query,
       extract(epoch FROM clock_timestamp() - a.query_start) AS query_age,
       extract(epoch FROM clock_timestamp() - a.xact_start) AS transaction_age,
       CASE WHEN a.wait_event_type = 'Lock' THEN to_json({blockers}) END AS blocked_by
FROM pg_stat_get_activity(NULL) a
WHERE a.datid = $1 AND a.backend_type = 'client backend' AND a.pid <> pg_backend_pid() AND ($2 OR a.state <> 'idle')
