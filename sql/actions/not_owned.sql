-- The table and partitions that this role may not alter.
SELECT c.oid::regclass AS name, c.relowner::regrole AS owner
FROM pg_class c
WHERE (c.oid = ANY ($1::oid[]) OR c.oid IN (SELECT oid FROM ({partitions}) p)) AND NOT pg_has_role(c.relowner, 'USAGE')
