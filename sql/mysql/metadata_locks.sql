SELECT t.processlist_id AS id, l.object_name AS table_name, l.lock_type, l.lock_status = 'GRANTED' AS granted
FROM performance_schema.metadata_locks l JOIN performance_schema.threads t ON t.thread_id = l.owner_thread_id
WHERE l.object_type = 'TABLE' AND l.object_schema = database() AND l.lock_status IN ('GRANTED', 'PENDING')
ORDER BY l.lock_type IN ('SHARED_READ', 'SHARED_WRITE'), granted DESC LIMIT 2000
