-- The rows of a user's table that are in none of the states that its description names.
SELECT queue, count(*) AS jobs, extract(epoch FROM {now} - min(since)) AS waited,
       'they are not ready, running, failed or finished' AS status
FROM (SELECT {queue}::text AS queue, {since} AS since FROM {table}
      WHERE {scannable} AND ({known}) IS NOT TRUE LIMIT {limit}) jobs
GROUP BY queue
