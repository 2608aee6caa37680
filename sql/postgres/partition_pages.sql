-- True sizes; relpages is as old as the last vacuum. Each lock is given up at once.
SELECT part AS oid, pg_relation_size(part) / current_setting('block_size')::int AS pages FROM unnest($1::oid[]) part
