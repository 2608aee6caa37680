-- count_waiting for a deep backlog: it takes one age for each queue and not for each row, and so cannot say what has come
-- due. Grouping by the bare queue follows an index.
SELECT coalesce(queue, '') AS queue, sum(jobs) AS jobs, sum(ready) AS ready, 0 AS came_due,
       max(CASE WHEN ready > 0 THEN {first_age} END) AS oldest_ready,
       min(CASE WHEN ready = 0 THEN -{first_age} WHEN jobs > ready THEN 0 END) AS next_due
FROM (SELECT {queue} AS queue, count(*) AS jobs, sum(coalesce({is_due}, 1)) AS ready, min({due_at}) AS first_due
      FROM {table} WHERE {in_queues} AND {where} GROUP BY 1) waiting
GROUP BY 1 ORDER BY 3 DESC LIMIT {queue_limit}
