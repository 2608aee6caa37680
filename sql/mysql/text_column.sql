-- A column's collation, and its table's size.
SELECT CAST(collation_name AS CHAR), CAST(data_length + index_length AS CHAR)
FROM information_schema.columns c JOIN information_schema.tables t USING (table_schema, table_name)
WHERE table_schema = database() AND table_name = {name} AND column_name = {column}
