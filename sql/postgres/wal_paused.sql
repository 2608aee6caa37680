-- Whether a standby has been told to stop replaying. The function fails once it has been promoted.
SELECT CASE WHEN pg_is_in_recovery() THEN pg_is_wal_replay_paused() END AS paused
