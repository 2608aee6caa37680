-- Those that the list of sessions can do without, and that this role may not run.
SELECT proname FROM pg_proc
WHERE proname IN ('pg_blocking_pids', 'pg_stat_get_backend_subxact', 'pg_stat_get_backend_idset', 'pg_stat_get_progress_info')
  AND pronamespace = 'pg_catalog'::regnamespace AND NOT has_function_privilege(oid, 'EXECUTE')
