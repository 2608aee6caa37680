-- Jobs that wait in one way, on MySQL or SQLite. {elapsed} is the time since the count before.
SELECT queue, count(*) AS jobs, sum(is_due) AS ready, max(CASE WHEN is_due THEN age END) AS oldest_ready,
       sum(is_due AND age >= 0 AND age < {elapsed}) AS came_due, min(CASE WHEN NOT is_due THEN -age END) AS next_due
FROM (SELECT coalesce({queue}, '') AS queue, coalesce({is_due}, 1) AS is_due, {age} AS age
      FROM {table} WHERE {in_queues} AND {where} {limit}) waiting
GROUP BY queue ORDER BY 4 DESC, 3 DESC LIMIT {queue_limit}
