SELECT slot_name, slot_type, database, active, wal_status,
       pg_size_pretty(CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_lsn() END
                      - restart_lsn) AS retained
FROM pg_replication_slots ORDER BY restart_lsn;
