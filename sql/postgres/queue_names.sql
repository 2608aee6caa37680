-- The distinct queue names, one index descent each.
WITH RECURSIVE qs_names (qs_name) AS (
    (SELECT {queue} FROM {table} WHERE {where} ORDER BY 1 LIMIT 1)
    UNION ALL
    SELECT (SELECT {queue} FROM {table} WHERE {where} AND {queue} > qs_name ORDER BY 1 LIMIT 1)
    FROM qs_names WHERE qs_name IS NOT NULL
)
SELECT qs_name::text AS name FROM qs_names WHERE qs_name IS NOT NULL LIMIT {limit}
