SELECT 'pid ' || pid AS holder, greatest(age(backend_xid), age(backend_xmin)) AS age, xact_start AS since,
       concat_ws(', ', datname, application_name, state) AS detail
FROM pg_stat_activity WHERE backend_xid IS NOT NULL OR backend_xmin IS NOT NULL
UNION ALL SELECT 'prepared ' || gid, age(transaction), prepared, database::text FROM pg_prepared_xacts
UNION ALL SELECT 'slot ' || slot_name, age(xmin), NULL, slot_type FROM pg_replication_slots WHERE xmin IS NOT NULL
ORDER BY age DESC;
