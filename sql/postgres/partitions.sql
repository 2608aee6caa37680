-- The tables that hold the rows of the tables in {roots}. pg_partition_tree would wait behind locks.
WITH RECURSIVE tree AS (
    SELECT root, root AS oid FROM unnest({roots}) root
    UNION ALL
    SELECT tree.root, i.inhrelid FROM tree JOIN pg_inherits i ON i.inhparent = tree.oid
)
SELECT tree.root, c.oid, c.relname, format('%I.%I', n.nspname, c.relname) AS name,
       quote_ident(n.nspname) AS schema, c.reltuples, c.reloptions
FROM tree
JOIN pg_class c ON c.oid = tree.oid AND c.relkind = 'r'
JOIN pg_namespace n ON n.oid = c.relnamespace
