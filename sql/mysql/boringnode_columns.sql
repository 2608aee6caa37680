-- Schema, table, column, type, NOT NULL, default, key.
SELECT '', CAST(c.table_name AS CHAR), CAST(column_name AS CHAR), CAST(column_type AS CHAR), is_nullable = 'NO', NULL, column_key = 'PRI'
FROM information_schema.columns c
WHERE c.table_schema = database() AND c.table_name IN (
    SELECT table_name FROM information_schema.columns
    WHERE table_schema = database() AND column_name IN ('every_ms', 'acquired_at'))
ORDER BY c.table_name, ordinal_position
