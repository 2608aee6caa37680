-- One index descent for each name.
WITH RECURSIVE qs_names (qs_name) AS (
    SELECT min({queue}) FROM {table}
    UNION ALL
    SELECT (SELECT min({queue}) FROM {table} WHERE {queue} > qs_name) FROM qs_names WHERE qs_name IS NOT NULL LIMIT {limit} + 1
)
SELECT qs_name FROM qs_names WHERE qs_name IS NOT NULL
