-- Counters and the effective autovacuum threshold of each partition. The cap is new in 18; -1 turns it off.
SELECT p.root, p.oid, p.name, p.relname, p.schema, o.option AS options,
       pg_stat_get_mod_since_analyze(p.oid) AS changes_since_analyze,
       pg_stat_get_tuples_returned(p.oid) + coalesce(i.read, 0) AS read, i.indexes,
       pg_stat_get_live_tuples(p.oid) AS live,
       pg_stat_get_dead_tuples(p.oid) AS dead,
       pg_stat_get_tuples_inserted(p.oid) AS inserted,
       pg_stat_get_tuples_updated(p.oid) AS updated,
       pg_stat_get_tuples_deleted(p.oid) AS deleted,
       pg_stat_get_vacuum_count(p.oid) + pg_stat_get_autovacuum_count(p.oid) AS vacuums,
       extract(epoch FROM now() - greatest(pg_stat_get_last_vacuum_time(p.oid),
                                           pg_stat_get_last_autovacuum_time(p.oid))) AS since_vacuum,
       extract(epoch FROM now() - greatest(pg_stat_get_last_analyze_time(p.oid),
                                           pg_stat_get_last_autoanalyze_time(p.oid))) AS since_analyze,
       coalesce((o.option ->> 'autovacuum_enabled')::bool, true) AS autovacuum,
       round(least(s.base + s.scale * greatest(p.reltuples, 0), nullif(s.cap, -1))::numeric) AS threshold
FROM ({partitions}) p,
LATERAL (SELECT sum(pg_stat_get_tuples_returned(indexrelid)) AS read,
                string_agg(indexrelid::text, ',' ORDER BY indexrelid) FILTER (WHERE indisvalid) AS indexes
         FROM pg_index WHERE indrelid = p.oid) i,
LATERAL (SELECT json_object_agg(option_name, option_value) AS option FROM pg_options_to_table(p.reloptions)) o,
LATERAL (SELECT coalesce(o.option ->> 'autovacuum_vacuum_threshold',
                         current_setting('autovacuum_vacuum_threshold'))::float8 AS base,
                coalesce(o.option ->> 'autovacuum_vacuum_scale_factor',
                         current_setting('autovacuum_vacuum_scale_factor'))::float8 AS scale,
                coalesce(o.option ->> 'autovacuum_vacuum_max_threshold',
                         current_setting('autovacuum_vacuum_max_threshold', true))::float8 AS cap) s
ORDER BY p.name
