-- The same on every server of one replication cluster.
SELECT system_identifier AS identity FROM pg_control_system()
