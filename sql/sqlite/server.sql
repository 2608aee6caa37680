-- The two versions move when another connection commits, and when it changes the schema.
SELECT sqlite_version() AS version, 'sqlite' AS host, 0 AS read_only, data_version, schema_version
FROM pragma_data_version, pragma_schema_version
