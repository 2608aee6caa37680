-- Whether a rollback takes its changes back, its key if a deleted row's value goes to a new row, and whether the rows
-- that an UPDATE returns are the rows as it leaves them.
SELECT (relkind <> 'f')::int, NULL,
       ((relkind = 'p' OR NOT relhassubclass) AND NOT relhasrules AND NOT relrowsecurity AND NOT EXISTS (
            SELECT FROM pg_trigger
            WHERE NOT tgisinternal AND (tgrelid = c.oid OR tgrelid IN (SELECT relid FROM pg_partition_tree(c.oid)))))::int
FROM pg_class c WHERE oid = {reference}::regclass
