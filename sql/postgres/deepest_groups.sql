-- The groups with the most ready jobs, among the first {limit} ready rows.
WITH parts AS (
    SELECT queue, name, part, count(*) AS ready
    FROM (SELECT coalesce({queue}::text, '') AS queue, {group}::text AS name, {subgroup}::text AS part
          FROM {table} WHERE {ready} AND {group} IS NOT NULL LIMIT {limit}) jobs
    GROUP BY 1, 2, 3
)
SELECT queue, name, sum(ready) AS ready, (array_agg(part ORDER BY ready DESC))[1] AS part, max(ready) AS part_ready,
       sum(sum(ready)) OVER () >= {limit} AS capped
FROM parts
GROUP BY 1, 2
ORDER BY 3 DESC, 2
LIMIT 10
