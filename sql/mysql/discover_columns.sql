SELECT CAST(table_schema AS CHAR) AS schema_name, CAST(table_name AS CHAR) AS table_name,
       CAST(column_name AS CHAR) AS column_name, CAST(data_type AS CHAR) AS type
FROM information_schema.columns WHERE table_schema = database()
