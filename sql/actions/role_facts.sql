-- Whether this role may change the settings of the role $1. From 16, CREATEROLE needs the admin option too.
SELECT me.rolsuper OR them.oid = me.oid OR me.rolcreaterole AND NOT them.rolsuper AND (
           current_setting('server_version_num')::int < 160000 OR pg_has_role(them.oid, 'MEMBER WITH ADMIN OPTION')) AS may_alter,
       them.rolsuper AS is_superuser, {limit} AS own_limit,
       -- The role's setting comes before the database's.
       (SELECT substr(entry, strpos(entry, '=') + 1)
        FROM pg_db_role_setting s, unnest(s.setconfig) entry
        WHERE s.setrole IN (them.oid, 0) AND s.setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
          AND split_part(entry, '=', 1) = 'idle_in_transaction_session_timeout'
        ORDER BY s.setrole = 0, s.setdatabase = 0 LIMIT 1) AS limit_in_force
FROM pg_roles them, pg_roles me
WHERE them.rolname = $1 AND me.rolname = current_user
