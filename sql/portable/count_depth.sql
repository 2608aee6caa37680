-- count_waiting without the ages, which take most of its time. Grouping by the bare queue follows an index.
SELECT coalesce(queue, '') AS queue, sum(jobs) AS jobs, sum(ready) AS ready, NULL AS oldest_ready, 0 AS came_due,
       CASE WHEN sum(jobs) > sum(ready) THEN 0 END AS next_due
FROM (SELECT {queue} AS queue, count(*) AS jobs, sum(coalesce({is_due}, 1)) AS ready
      FROM {table} WHERE {in_queues} AND {where} GROUP BY 1) waiting
GROUP BY 1 ORDER BY 3 DESC LIMIT {queue_limit}
