-- The errors of failed jobs, the lately commonest first.
SELECT queue, error, count(*) AS jobs, sum(age < 60) AS last_minute
FROM (SELECT {queue} AS queue, {error} AS error, {since_end} AS age FROM {table} WHERE {failed} {newest_first} LIMIT 5000) failures
WHERE error IS NOT NULL
GROUP BY queue, error ORDER BY 4 DESC, 3 DESC LIMIT 1000
