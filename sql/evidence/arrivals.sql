SELECT date_trunc('hour', {created_at}) AS hour, count(*) AS jobs, max({created_at}) AS last_job
FROM {table} TABLESAMPLE SYSTEM ({percent}) REPEATABLE (0)
WHERE {queue}::text = {queue_name} GROUP BY 1 ORDER BY 1 DESC LIMIT 200;
