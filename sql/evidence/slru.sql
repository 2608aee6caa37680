SELECT name, blks_hit, blks_read, pg_snapshot_xmax(pg_current_snapshot()) AS next_xid FROM pg_stat_slru WHERE name ILIKE 'subtrans%';
