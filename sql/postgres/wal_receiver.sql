-- A standby's connection to its primary; no row if it has none. Without pg_monitor, every column is NULL.
-- It asks an idle primary for a sign of life after half of wal_receiver_timeout.
SELECT status, latest_end_lsn - '0/0' AS position, extract(epoch FROM now() - last_msg_receipt_time) AS silent_for,
       extract(epoch FROM current_setting('wal_receiver_timeout')::interval) AS timeout
FROM pg_stat_wal_receiver
