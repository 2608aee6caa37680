-- How far a standby is behind what it has received.
SELECT CASE WHEN pg_last_wal_receive_lsn() > pg_last_wal_replay_lsn()
            THEN extract(epoch FROM now() - pg_last_xact_replay_timestamp()) END AS replay_lag
