SELECT count(*) FILTER (WHERE NOT granted) AS waiting, min(pid) FILTER (WHERE granted) AS holder
FROM pg_locks WHERE locktype = 'object' AND classid = 'pg_database'::regclass AND objid = 0;
