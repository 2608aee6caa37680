-- SET LOCAL for a watching transaction; a session setting would leak through a pooler.
-- With row_security off, a policy that would hide jobs is an error instead of a low count.
-- SQL_ASCII may hold any bytes, which the server would refuse to send as UTF-8.
SELECT pg_catalog.set_config('search_path', pg_catalog.concat_ws(',', 'pg_catalog',
                             nullif(pg_catalog.current_setting('search_path'), '')), true),
       CASE WHEN current_setting('server_encoding') = 'SQL_ASCII' THEN set_config('client_encoding', 'SQL_ASCII', true) END,
       set_config('extra_float_digits', '1', true),
       set_config('statement_timeout', $1, true),
       set_config('lock_timeout', $3, true),
       set_config('idle_in_transaction_session_timeout', '5000', true),
       set_config('max_parallel_workers_per_gather', '0', true),
       set_config('jit', 'off', true),
       set_config('row_security', 'off', true),
       set_config('plan_cache_mode', 'force_custom_plan', true),
       set_config('constraint_exclusion', 'on', true),
       set_config('enable_seqscan', $2, true),
       set_config('enable_bitmapscan', $2, true),
       set_config('enable_sort', $2, true)
