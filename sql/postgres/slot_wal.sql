-- The WAL that each replication slot keeps, and how much it may. {position} is where this server's WAL ends.
SELECT slot_name AS name, slot_type = 'logical' AS logical, active, wal_status = 'lost' AS lost,
       greatest({position}() - restart_lsn, 0)::bigint AS used,
       nullif(greatest(pg_size_bytes(current_setting('max_slot_wal_keep_size')), -1), -1) AS size
FROM pg_replication_slots
ORDER BY slot_name
