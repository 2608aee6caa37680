-- Counts jobs by queue over {rows}: the whole table, a bounded index probe or a page sample.
-- A waiting row's due time is never NULL; -infinity stands for "due, since nobody knows when".
SELECT queue, count(*) AS rows,
       count(*) FILTER (WHERE due <= now()) AS ready,
       count(*) FILTER (WHERE due > now()) AS scheduled,
       count(*) FILTER (WHERE running) AS running,
       count(*) FILTER (WHERE failed) AS failed,
       extract(epoch FROM now() - min(due) FILTER (WHERE due <= now() AND due > '-infinity')) AS oldest_ready,
       count(*) FILTER (WHERE created_at > now() - interval '10 s' AND created_at <= now()) / 10.0 AS arrival_rate,
       count(*) FILTER (WHERE started_at > now() - interval '10 s' AND started_at <= now()) / 10.0 AS start_rate
FROM (
    SELECT coalesce({queue}::text, '') AS queue, {due} AS due, {running} AS running, {failed} AS failed,
           {created_at}::timestamptz AS created_at, {started_at}::timestamptz AS started_at
    FROM {rows}
) jobs
GROUP BY queue
ORDER BY 3 DESC
LIMIT {queue_limit}
