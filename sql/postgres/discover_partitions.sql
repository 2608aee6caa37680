-- Their partitions, with each one's indexes and its own autovacuum options. The cap is new in 18.
WITH {candidates}
SELECT p.root, p.oid, p.name, p.relname, p.schema, o.options, i.indexes, i.partial_indexes, i.index_files,
       coalesce((o.options ->> 'autovacuum_enabled')::bool, true) AS autovacuum,
       (o.options ->> 'autovacuum_vacuum_threshold')::float8 AS base,
       (o.options ->> 'autovacuum_vacuum_scale_factor')::float8 AS scale,
       (o.options ->> 'autovacuum_vacuum_max_threshold')::float8 AS cap
FROM ({partitions}) p,
LATERAL (SELECT string_agg(indexrelid::text, ',' ORDER BY indexrelid) FILTER (WHERE indisvalid) AS indexes,
                json_agg(c.relname) FILTER (WHERE indpred IS NOT NULL) AS partial_indexes,
                string_agg(concat(c.relfilenode, c.relname, indisvalid), ',' ORDER BY indexrelid) AS index_files
         FROM pg_index JOIN pg_class c ON c.oid = indexrelid WHERE indrelid = p.oid) i,
LATERAL (SELECT json_object_agg(option_name, option_value) AS options FROM pg_options_to_table(p.reloptions)) o
ORDER BY p.name
