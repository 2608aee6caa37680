-- How far a standby has replayed WAL.
SELECT pg_last_wal_replay_lsn() - '0/0' AS position,
       extract(epoch FROM now() - pg_last_xact_replay_timestamp()) AS since_commit,
       extract(epoch FROM current_setting('recovery_min_apply_delay')::interval) AS delay,
       current_setting('restore_command') <> '' AS has_archive
