-- Where force_generic_plan is set for this database, or for a role that can work the queue tables in $1.
WITH forced AS (
    SELECT r.rolname, d.datname
    FROM pg_db_role_setting s
    LEFT JOIN pg_roles r ON r.oid = s.setrole
    LEFT JOIN pg_database d ON d.oid = s.setdatabase
    WHERE EXISTS (SELECT FROM unnest(s.setconfig) setting WHERE lower(setting) = 'plan_cache_mode=force_generic_plan')
      AND (s.setdatabase = 0 OR d.datname = current_database())
)
SELECT coalesce(nullif(concat_ws(' in ', 'role ' || rolname, 'database ' || datname), ''), 'all roles') AS place,
       CASE WHEN rolname IS NULL AND datname IS NOT NULL THEN 'ALTER DATABASE ' || quote_ident(datname)
            ELSE concat('ALTER ROLE ', coalesce(quote_ident(rolname), 'ALL'), ' IN DATABASE ' || quote_ident(datname))
       END || ' RESET plan_cache_mode;' AS reset
FROM forced
WHERE rolname IS NULL OR EXISTS (SELECT FROM unnest($1::oid[]) t WHERE has_table_privilege(rolname, t, 'UPDATE, DELETE'))
UNION ALL
SELECT 'the server''s configuration', 'ALTER SYSTEM SET plan_cache_mode = auto; SELECT pg_reload_conf();'
FROM pg_settings
WHERE name = 'plan_cache_mode' AND reset_val = 'force_generic_plan'
  AND NOT EXISTS (SELECT FROM forced WHERE rolname IS NULL OR rolname = session_user)
