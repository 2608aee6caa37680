-- Ordinary tables with a timestamp, from the raw catalogs, which wait behind no lock.
SELECT c.oid, c.relname, format('%I.%I', n.nspname, c.relname) AS name, greatest(c.reltuples, 0)::bigint AS rows,
       json_agg(json_build_object('name', a.attname, 'sql', quote_ident(a.attname), 'type', t.typname, 'nullable', NOT a.attnotnull,
                                  'labels', (SELECT json_agg(enumlabel) FROM pg_enum WHERE enumtypid = t.oid)) ORDER BY a.attnum) AS columns
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
JOIN pg_type t ON t.oid = a.atttypid
WHERE c.relkind IN ('r', 'p') AND NOT c.relispartition
GROUP BY c.oid, c.relname, c.reltuples, n.nspname
HAVING bool_or(t.typname IN ('timestamp', 'timestamptz'))
ORDER BY 3 LIMIT 5000
