-- The row was renamed in 17.
SELECT blks_hit + blks_read AS accesses, blks_read AS disk_reads
FROM pg_stat_slru
WHERE name IN ('Subtrans', 'subtransaction')
