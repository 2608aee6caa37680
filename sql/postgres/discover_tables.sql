-- Tables that hold a telltale column ($1) or that the user named ($2), with the tables beside them that
-- descriptions mention ($3). Raw catalogs only: the friendlier views wait behind table locks.
WITH named AS (
    SELECT given, c.oid
    FROM unnest($2::text[]) given, parse_ident(given) parts, pg_class c
    WHERE c.relname = parts[cardinality(parts)]::name
      AND CASE WHEN cardinality(parts) = 1 THEN pg_table_is_visible(c.oid)
               ELSE c.relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = parts[cardinality(parts) - 1]) END
)
SELECT c.oid, c.relname, quote_ident(n.nspname) AS schema, format('%I.%I', n.nspname, c.relname) AS name,
       has_schema_privilege(n.oid, 'USAGE') AS schema_usable,
       has_table_privilege(c.oid, 'SELECT') AS selectable, row_security_active(c.oid) AS row_security,
       (SELECT json_agg(given) FROM named WHERE named.oid = c.oid) AS named_as,
       (SELECT json_object_agg(a.attname, t.typname)
        FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
        WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped) AS columns
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p') AND c.relpersistence <> 't'
  AND (c.oid IN (SELECT oid FROM named)
       OR NOT c.relispartition AND (c.relname = ANY ($3::name[]) OR EXISTS (
           SELECT FROM pg_attribute a WHERE a.attrelid = c.oid AND a.attname = ANY ($1::name[]))))
ORDER BY n.nspname, c.relname
