-- The timeline, which a promoted copy does not share.
SELECT substr(pg_walfile_name(pg_current_wal_lsn()), 1, 8)
