-- Notifications that some listener has yet to read. Before 17 the queue's size is fixed.
SELECT (pg_notification_queue_usage() * size)::bigint AS used, size
FROM (SELECT coalesce(current_setting('max_notify_queue_pages', true)::bigint, 1048576)
             * current_setting('block_size')::bigint AS size) queue
