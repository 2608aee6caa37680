-- Jobs that are running, failed or finished, on MySQL or SQLite.
SELECT queue, count(*) AS jobs, sum(overdue > 0) AS stuck, max(overdue) AS longest_overdue
FROM (SELECT coalesce({queue}, '') AS queue, {overdue} AS overdue FROM {table} WHERE {in_queues} AND {where} {limit}) taken
GROUP BY queue ORDER BY 3 DESC, 2 DESC LIMIT {queue_limit}
