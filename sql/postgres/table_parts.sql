-- A table's partitions and their indexes.
SELECT array_agg(part) AS parts
FROM ({partitions}) p, LATERAL (SELECT p.oid UNION ALL SELECT indexrelid FROM pg_index WHERE indrelid = p.oid) parts (part)
