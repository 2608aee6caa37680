SELECT (SELECT status FROM pg_stat_wal_receiver) AS streaming, pg_is_wal_replay_paused() AS paused,
       pg_last_wal_receive_lsn() AS received, pg_last_wal_replay_lsn() AS replayed,
       now() - pg_last_xact_replay_timestamp() AS since_last_commit;
