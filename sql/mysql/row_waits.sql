SELECT DISTINCT w.processlist_id AS waiter, b.processlist_id AS blocker
FROM (SELECT requesting_thread_id, blocking_thread_id FROM performance_schema.data_lock_waits LIMIT 5000) l
JOIN performance_schema.threads w ON w.thread_id = l.requesting_thread_id
JOIN performance_schema.threads b ON b.thread_id = l.blocking_thread_id
