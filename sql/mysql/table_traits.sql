-- Whether a rollback takes its changes back, and its key if a deleted row's value goes to a new row.
SELECT e.transactions = 'YES', NULL
FROM information_schema.tables t LEFT JOIN information_schema.engines e ON e.engine = t.engine
WHERE t.table_schema = database() AND t.table_name = {name}
