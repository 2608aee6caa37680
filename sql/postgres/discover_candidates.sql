-- Tables that hold a telltale column ($1) or that the user named ($2), with the tables beside them that
-- descriptions mention ($3). Raw catalogs only: the friendlier views wait behind table locks.
named AS (
    SELECT given, c.oid
    FROM unnest($2::text[]) given, parse_ident(given) parts, pg_class c
    WHERE c.relname = parts[cardinality(parts)]::name
      AND CASE WHEN cardinality(parts) = 1 THEN pg_table_is_visible(c.oid)
               ELSE c.relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = parts[cardinality(parts) - 1]) END
), candidates AS (
    SELECT c.oid, c.relname, c.relnamespace, c.relpersistence
    FROM pg_class c
    WHERE c.relkind IN ('r', 'p') AND c.relpersistence <> 't'
      AND (c.oid IN (SELECT oid FROM named)
           OR NOT c.relispartition AND (c.relname = ANY ($3::name[]) OR c.oid IN (
               SELECT attrelid FROM pg_attribute WHERE attname = ANY ($1::name[]))))
)
