-- A row if the server keeps statistics of statements, and the account may read them.
SELECT table_schema AS `schema` FROM information_schema.tables
WHERE @@performance_schema AND table_schema = 'performance_schema' AND table_name = 'events_statements_summary_by_digest'
