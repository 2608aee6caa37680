-- Of the tables whose names begin with one of these words. MariaDB applies no condition across the join.
SELECT CAST(t.table_name AS CHAR) AS table_name, CAST(c.column_name AS CHAR) AS column_name,
       CAST(c.data_type AS CHAR) AS type, c.column_type LIKE '%unsigned%' AS is_unsigned,
       least(greatest(coalesce(t.auto_increment, 1), 1) - 1, 9223372036854775807) AS used
FROM information_schema.tables t JOIN information_schema.columns c ON c.table_name = t.table_name
WHERE t.table_schema = database() AND substring_index(t.table_name, '_', 1) IN ({words})
  AND c.table_schema = database() AND substring_index(c.table_name, '_', 1) IN ({words}) AND c.extra LIKE '%auto_increment%'
ORDER BY 1
