SELECT CAST(index_name AS CHAR), CAST(group_concat(column_name ORDER BY seq_in_index) AS CHAR)
FROM information_schema.statistics WHERE table_schema = database() AND table_name = {name} GROUP BY index_name
