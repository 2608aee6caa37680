SELECT pg_notification_queue_usage() AS queue_usage, pid, datname, application_name, state, wait_event,
       now() - xact_start AS in_transaction_for, left(query, 80) AS query
FROM pg_stat_activity WHERE xact_start IS NOT NULL OR wait_event = 'ClientWrite' ORDER BY xact_start;
