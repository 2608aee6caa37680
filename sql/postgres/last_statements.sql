-- What each client of this database ran last. It is asked several times a second, and the joins of pg_stat_activity
-- cost more to plan than this does to run.
SELECT pg_get_userbyid(a.usesysid) AS usename, a.application_name, a.backend_type, a.state, true AS here,
       coalesce(host(a.client_addr), CASE WHEN a.client_port = -1 THEN 'local' END) AS address,
       left(a.query, 2000) AS query,
       extract(epoch FROM clock_timestamp() - a.query_start) AS query_age
FROM pg_stat_get_activity(NULL) a
WHERE a.datid = $1 AND a.backend_type = 'client backend'
