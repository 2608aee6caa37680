SELECT current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int - count(*) AS spare
FROM pg_stat_activity WHERE backend_type = 'client backend'
