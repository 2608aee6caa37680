-- One index descent for each name.
WITH RECURSIVE names (name) AS (
    SELECT min(queue) FROM {table}
    UNION ALL
    SELECT (SELECT min(queue) FROM {table} WHERE queue > names.name) FROM names WHERE name IS NOT NULL LIMIT 2000
)
SELECT name FROM names
