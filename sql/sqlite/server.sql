-- The two versions move when anyone commits, and when the schema changes. The function is Queuescope's own.
SELECT sqlite_version() AS version, 'sqlite' AS host, 0 AS read_only, file_version() AS data_version, schema_version
FROM pragma_schema_version
