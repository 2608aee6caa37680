-- Indexes that cover only some rows.
SELECT c.relname
FROM ({partitions}) p
JOIN pg_index i ON i.indrelid = p.oid AND i.indpred IS NOT NULL
JOIN pg_class c ON c.oid = i.indexrelid
