-- True sizes; relpages is as old as the last vacuum.
SELECT p.oid, p.relname, pg_relation_size(p.oid) / current_setting('block_size')::int AS pages
FROM ({partitions}) p
