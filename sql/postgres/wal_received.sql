-- How far a standby has received WAL by streaming; NULL if it never began to.
SELECT pg_last_wal_receive_lsn() - '0/0' AS position
