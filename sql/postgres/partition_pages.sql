-- True sizes; relpages is as old as the last vacuum.
SELECT p.oid, p.relname, greatest(p.reltuples, 0)::bigint AS rows, pg_relation_size(p.oid) / current_setting('block_size')::int AS pages
FROM ({partitions}) p
