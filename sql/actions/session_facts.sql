-- Whether this role may signal the session $1, and what that session locks in this database.
SELECT me.rolsuper OR NOT coalesce(them.rolsuper, true)
           AND (pg_has_role(a.usesysid, 'USAGE') OR pg_has_role('pg_signal_backend', 'USAGE')) AS may_signal,
       (extract(epoch FROM a.query_start) * 1000000)::bigint AS query_started,
       (SELECT string_agg(format('%s (%s)', c.oid::regclass, l.mode), ', ' ORDER BY c.relname)
        FROM pg_locks l JOIN pg_class c ON c.oid = l.relation AND c.relkind IN ('r', 'p')
        WHERE l.pid = a.pid AND l.granted AND a.datname = current_database()) AS locks
FROM pg_stat_activity a
LEFT JOIN pg_roles them ON them.oid = a.usesysid
JOIN pg_roles me ON me.rolname = current_user
WHERE a.pid = $1
