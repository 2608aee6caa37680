SELECT {group}::text AS "group", {subgroup}::text AS subgroup, count(*) AS ready
FROM {table} WHERE {in_queue} AND {ready} GROUP BY 1, 2 ORDER BY 3 DESC LIMIT 20;
