-- Those that watching can do without, and that this role may not run.
SELECT proname FROM pg_proc
WHERE proname IN ('pg_blocking_pids', 'pg_stat_get_backend_subxact', 'pg_stat_get_backend_idset', 'pg_stat_get_progress_info',
                  'pg_stat_get_xact_tuples_returned', 'pg_stat_get_xact_blocks_fetched')
  AND pronamespace = 'pg_catalog'::regnamespace AND NOT has_function_privilege(oid, 'EXECUTE')
ORDER BY 1
