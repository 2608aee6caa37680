-- The errors of failed jobs, the lately commonest first.
SELECT queue, error, count(*) AS jobs, count(*) FILTER (WHERE at > now() - interval '1 min') AS last_minute
FROM (SELECT coalesce({queue}::text, '') AS queue, left({error}::text, 200) AS error, {finished_at}::timestamptz AS at
      FROM {table} WHERE {failed} ORDER BY 3 DESC NULLS LAST LIMIT 5000) failures
WHERE error IS NOT NULL
GROUP BY 1, 2 ORDER BY 4 DESC, 3 DESC LIMIT 1000
