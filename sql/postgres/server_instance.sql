-- After a crash the postmaster lives on, and starts its own processes anew.
SELECT extract(epoch FROM pg_postmaster_start_time()) || ' ' ||
       coalesce((SELECT min(pid) FROM pg_stat_activity WHERE datid IS NULL AND usesysid IS NULL), 0)
