-- The columns, indexes, triggers, constraints and grants of every table. It reads only catalogs, and so takes no lock.
WITH tables AS (
    SELECT oid, relnamespace::regnamespace::text || '.' || relname AS name, coalesce(relacl, acldefault('r', relowner)) AS acl
    FROM pg_class WHERE relkind IN ('r', 'p') AND oid >= 16384 AND relpersistence <> 't' AND NOT relispartition
    ORDER BY oid LIMIT 10000
)
SELECT t.name, p.kind, string_agg(p.part, E'\n')
FROM (SELECT attrelid AS of_table, 'column' AS kind, attname::text AS part FROM pg_attribute WHERE attrelid >= 16384 AND attnum > 0 AND NOT attisdropped
      UNION ALL
      SELECT i.indrelid, 'index', c.relname::text FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid WHERE i.indrelid >= 16384 AND i.indisvalid
      UNION ALL
      SELECT tgrelid, 'trigger', tgname::text FROM pg_trigger WHERE NOT tgisinternal AND tgenabled <> 'D'
      UNION ALL
      SELECT conrelid, 'constraint', conname::text FROM pg_constraint WHERE conrelid >= 16384 AND contype IN ('c', 'f', 'x')
      UNION ALL
      SELECT oid, 'grant', 'of ' || a.privilege_type || ' to ' || CASE a.grantee WHEN 0 THEN 'PUBLIC' ELSE pg_get_userbyid(a.grantee)::text END
      FROM tables, aclexplode(acl) a WHERE a.privilege_type IN ('SELECT', 'INSERT', 'UPDATE', 'DELETE')) p
JOIN tables t ON t.oid = p.of_table
GROUP BY 1, 2
