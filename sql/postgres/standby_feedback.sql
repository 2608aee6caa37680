-- Standbys that send hot_standby_feedback without a slot.
SELECT application_name || ' (pid ' || pid || ')' AS name, backend_xmin AS xid, age(backend_xmin) AS xid_age
FROM pg_stat_replication
WHERE backend_xmin IS NOT NULL
