-- The size of each table in $1, and of its TOAST, over its partitions in $2. Each lock is released at once.
SELECT p.root, part.is_toast, sum(pg_relation_size(part.oid)) AS bytes,
       sum(pg_stat_get_live_tuples(part.oid)) AS live, sum(pg_stat_get_dead_tuples(part.oid)) AS dead,
       -- TOAST goes by its table's options unless it has some of its own.
       min(CASE WHEN pg_stat_get_dead_tuples(part.oid) > 0 AND EXISTS (
               SELECT FROM pg_options_to_table(part.options)
               WHERE CASE WHEN option_name = 'autovacuum_enabled' THEN NOT option_value::bool END)
           THEN format('%s.%I', c.relnamespace::regnamespace, c.relname) END) AS not_vacuumed,
       min(CASE WHEN c.relispartition AND NOT part.is_toast AND pg_stat_get_live_tuples(c.oid) > 0 AND EXISTS (
               SELECT FROM pg_partitioned_table parent
               WHERE parent.partrelid = p.root AND parent.partdefid = c.oid AND parent.partstrat = 'r'
                 AND EXISTS (SELECT FROM pg_inherits WHERE inhparent = p.root AND inhrelid <> c.oid))
           THEN format('%s.%I', c.relnamespace::regnamespace, c.relname) END) AS overflow
FROM unnest($1::oid[], $2::oid[]) p(root, oid)
JOIN pg_class c ON c.oid = p.oid
LEFT JOIN pg_class t ON t.oid = c.reltoastrelid,
LATERAL (VALUES (c.oid, false, c.reloptions), (t.oid, true, coalesce(t.reloptions, c.reloptions))) part(oid, is_toast, options)
WHERE part.oid IS NOT NULL
GROUP BY 1, 2
