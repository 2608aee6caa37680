SELECT setrole::regrole AS role, datname, setconfig FROM pg_db_role_setting LEFT JOIN pg_database d ON d.oid = setdatabase
UNION ALL SELECT NULL, source::name, ARRAY[name || '=' || setting] FROM pg_settings WHERE name = 'plan_cache_mode';
