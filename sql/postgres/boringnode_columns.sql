-- Schema, table, column, type, NOT NULL, default, key. Only a backup's defaults are needed, and reading one takes a lock.
SELECT c.relnamespace::regnamespace, c.relname, a.attname, format_type(a.atttypid, a.atttypmod), a.attnotnull::int,
       CASE WHEN c.relname LIKE '%\_queuescope\_07' THEN pg_get_expr(d.adbin, d.adrelid) END, 0
FROM pg_class c
JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
LEFT JOIN pg_attrdef d ON d.adrelid = c.oid AND d.adnum = a.attnum
WHERE c.relkind IN ('r', 'p') AND c.relpersistence <> 't' AND NOT c.relispartition
  AND EXISTS (SELECT FROM pg_attribute t WHERE t.attrelid = c.oid AND t.attname IN ('every_ms', 'acquired_at'))
ORDER BY c.oid, a.attnum
