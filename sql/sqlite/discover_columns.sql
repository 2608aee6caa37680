-- A virtual table's module may not be loaded here.
SELECT 'main' AS schema_name, m.name AS table_name, c.name AS column_name, c.type
FROM sqlite_master m, pragma_table_info(m.name) c
WHERE m.type = 'table' AND m.sql NOT LIKE 'CREATE VIRTUAL%'
