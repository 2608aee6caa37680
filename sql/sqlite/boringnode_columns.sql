-- Schema, table, column, type, NOT NULL, default, key.
SELECT '', m.name, c.name, c.type, c."notnull", c.dflt_value, c.pk > 0
FROM sqlite_master m, pragma_table_info(m.name) c
WHERE m.type = 'table' AND (m.sql LIKE '%every_ms%' OR m.sql LIKE '%acquired_at%')
ORDER BY m.name, c.cid
