SELECT CAST(index_name AS CHAR) AS name,
       CAST(group_concat(coalesce(column_name, '(expression)'), IF(collation = 'D', ' DESC', '') ORDER BY seq_in_index SEPARATOR ', ') AS CHAR) AS index_keys
FROM information_schema.statistics WHERE table_schema = database() AND table_name = {name} GROUP BY index_name
