-- Each partition's indexes: shape, size, use, and the size that their rows need. An entry is its keys, padded,
-- an 8-byte header and a 4-byte pointer, on pages 90% full. Dead rows count: they are vacuum's to remove.
SELECT p.oid AS partition, c.relname, format('%s.%I', c.relnamespace::regnamespace, c.relname) AS name,
       i.indisvalid AND i.indisready AS valid, am.amname = 'btree' AS btree,
       -- Without pg_monitor, another role's build does not show its table.
       EXISTS (SELECT FROM pg_stat_get_progress_info('CREATE INDEX') b JOIN pg_database d ON d.oid = b.datid
               WHERE d.datname = current_database() AND coalesce(b.relid, p.oid) = p.oid) AS building,
       pg_get_expr(i.indpred, i.indrelid, true) AS predicate, k.keys, pg_get_indexdef(c.oid) AS definition,
       pg_relation_size(c.oid) AS bytes, pg_stat_get_numscans(c.oid) AS scans,
       CASE WHEN am.amname = 'btree' AND p.reltuples >= 0 THEN
           -- Rows changed since the last analyze may not be in a partial index, and none needs more than it takes.
           least(pg_relation_size(c.oid), 2 * 8192 + (ceil(k.width / 8.0) * 8 + 12) / 0.9 * (pg_stat_get_dead_tuples(p.oid) + least(
               greatest(pg_stat_get_live_tuples(p.oid), p.reltuples),
               CASE WHEN i.indpred IS NOT NULL THEN c.reltuples + pg_stat_get_mod_since_analyze(p.oid) END)))::bigint
       WHEN am.amname = 'gin' AND p.reltuples >= 0 AND pg_relation_size(c.oid) > 2 * 1024 * 1024 THEN
           -- No more than its pending list, a page for each TOAST chunk, and for each row a page, or two bytes and
           -- eight times its JSON. That says something only of an index that is larger still.
           nullif(least(pg_relation_size(c.oid), (
               SELECT pg_size_bytes(current_setting('gin_pending_list_limit')) + coalesce((
                   SELECT 2 + 8 * greatest(s.avg_width - 5, 0) FROM pg_attribute a, pg_stats s
                   WHERE a.attrelid = p.oid AND a.attnum = i.indkey[0] AND i.indnatts = 1 AND a.atttypid = 'jsonb'::regtype
                     AND s.schemaname = (SELECT nspname FROM pg_namespace WHERE oid = c.relnamespace)
                     AND s.tablename = p.relname AND s.attname = a.attname AND NOT s.inherited), 8192) * p.reltuples::bigint
                   + 8192 * (greatest(pg_stat_get_live_tuples(p.oid) - p.reltuples::bigint, 0) + pg_stat_get_dead_tuples(p.oid)
                             + pg_stat_get_live_tuples(reltoastrelid) + pg_stat_get_dead_tuples(reltoastrelid))
               FROM pg_class WHERE oid = p.oid)), pg_relation_size(c.oid))
       END AS expected_bytes
FROM ({partitions}) p
JOIN pg_index i ON i.indrelid = p.oid
JOIN pg_class c ON c.oid = i.indexrelid
JOIN pg_am am ON am.oid = c.relam,
LATERAL (
    SELECT json_agg(json_build_object('column', pg_get_indexdef(c.oid, a.attnum, true), 'options', i.indoption[a.attnum - 1])
                    ORDER BY a.attnum) FILTER (WHERE a.attnum <= i.indnkeyatts) AS keys,
           sum(CASE WHEN a.attlen > 0 THEN a.attlen WHEN pg_relation_size(c.oid) < 1000000 THEN 16 ELSE coalesce((
               SELECT max(avg_width) FROM pg_stats s
               WHERE s.tablename = p.relname AND s.attname = a.attname), 32) END) AS width
    FROM pg_attribute a WHERE a.attrelid = c.oid
) k
ORDER BY p.name, c.relname
