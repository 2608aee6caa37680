-- The names with capitals in each readable table ($1) and column ($2) that lists a library's queues.
-- query_to_xml is the one way to read a table that may not exist without a second round trip.
WITH lists AS MATERIALIZED (
    SELECT n.nspname, c.relname, a.attname
    FROM unnest($1::name[], $2::name[]) wanted (relname, attname)
    JOIN pg_class c ON c.relname = wanted.relname AND c.relkind = 'r'
    JOIN pg_attribute a ON a.attrelid = c.oid AND a.attname = wanted.attname
    JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relpersistence = 'p' AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')
      AND NOT row_security_active(c.oid)
)
SELECT quote_ident(nspname) AS schema, name, lower(name) AS lowered
FROM lists, xmltable('/table/row' PASSING query_to_xml(
    format('SELECT name FROM (SELECT %I::text AS name FROM %I.%I LIMIT 50000) names WHERE name <> lower(name)',
           attname, nspname, relname), false, false, '') COLUMNS name text)
