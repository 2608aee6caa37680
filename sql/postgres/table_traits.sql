-- Whether a rollback takes its changes back, and its key if a deleted row's value goes to a new row.
SELECT (relkind <> 'f')::int, NULL FROM pg_class WHERE oid = {reference}::regclass
