-- The values of a status column among a table's first rows.
SELECT DISTINCT left(value, 100) AS value FROM (SELECT {column}::text AS value FROM {table} LIMIT 2000) first LIMIT 50
