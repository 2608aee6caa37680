-- What is not at its default, for the server, this database and each role. Commands and addresses can hold passwords.
SELECT name, CASE WHEN unit IS NULL THEN reset_val WHEN unit ~ '^\d' THEN reset_val || ' x ' || unit ELSE reset_val || ' ' || unit END
FROM pg_settings
WHERE reset_val IS DISTINCT FROM boot_val AND source NOT IN ('client', 'override', 'environment variable')
  AND name !~ 'conninfo|command|^transaction_|^in_hot_standby$|^application_name$|^client_encoding$'
UNION ALL
SELECT split_part(entry, '=', 1) || CASE WHEN s.setrole = 0 THEN ' of the database' ELSE ' of role ' || pg_get_userbyid(s.setrole) END,
       CASE WHEN split_part(entry, '=', 1) LIKE '%.%' THEN hashtext(entry)::text ELSE substr(entry, strpos(entry, '=') + 1) END
FROM pg_db_role_setting s, unnest(s.setconfig) entry
WHERE s.setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
UNION ALL
SELECT 'login of role ' || rolname, 'NOLOGIN' FROM pg_roles WHERE NOT rolcanlogin AND oid >= 16384
UNION ALL
SELECT 'connection limit of role ' || rolname, rolconnlimit::text FROM pg_roles WHERE rolconnlimit >= 0
UNION ALL
SELECT 'connection limit of the database', datconnlimit::text FROM pg_database WHERE datname = current_database() AND datconnlimit >= 0
