SELECT pid, pg_blocking_pids(pid) AS blocked_by, application_name, client_addr, state,
       now() - query_start AS since_query, left(query, 80) AS query
FROM pg_stat_activity WHERE datname = current_database() ORDER BY query_start;
