-- What this backend has read from a table and its indexes and not yet reported. Only differences mean anything.
SELECT sum(pg_stat_get_xact_tuples_returned(part)) AS rows, sum(pg_stat_get_xact_blocks_fetched(part)) AS buffers
FROM ({partitions}) p, LATERAL (SELECT p.oid UNION ALL SELECT indexrelid FROM pg_index WHERE indrelid = p.oid) parts (part)
