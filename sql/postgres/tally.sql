-- Counts jobs by queue over {rows}: the whole table, a bounded index probe or a page sample.
-- A waiting row's due time is never NULL; -infinity stands for "due, since nobody knows when".
SELECT queue, count(*) AS rows,
       count(*) FILTER (WHERE due <= now()) AS ready,
       count(*) FILTER (WHERE due > now()) AS scheduled,
       to_json(array_agg(stripe) FILTER (WHERE due <= now() AND stripe IS NOT NULL)) AS ready_stripes,
       count(*) FILTER (WHERE running) AS running,
       count(*) FILTER (WHERE failed) AS failed,
       extract(epoch FROM now() - min(due) FILTER (WHERE due <= now() AND due > '-infinity')) AS oldest_ready,
       count(*) FILTER (WHERE created_at > now() - interval '10 s' AND created_at <= now()) / 10.0 AS arrival_rate,
       count(*) FILTER (WHERE started_at > now() - interval '10 s' AND started_at <= now()) / 10.0 AS start_rate,
       count(*) FILTER (WHERE running AND stuck_at < now()) AS stuck,
       extract(epoch FROM now() - min(stuck_at) FILTER (WHERE running AND isfinite(stuck_at))) AS longest_overdue,
       count(*) FILTER (WHERE due <= now() AND expires_at < now() + interval '1 h') AS expiring,
       extract(epoch FROM min(expires_at) FILTER (WHERE due <= now() AND isfinite(expires_at)) - now()) AS first_expiry,
       extract(epoch FROM now() - max(started_at) FILTER (WHERE isfinite(started_at))) AS since_last_start,
       extract(epoch FROM avg(finished_at - started_at) FILTER (
           WHERE finished_at BETWEEN now() - interval '30 s' AND now() AND isfinite(started_at))) AS run_time,
       extract(epoch FROM avg(finished_at - started_at) FILTER (
           WHERE finished_at BETWEEN now() - interval '30 min' AND now() - interval '2 min'
             AND isfinite(started_at))) AS earlier_run_time,
       count(*) FILTER (WHERE created_at BETWEEN now() - interval '30 min' AND now() - interval '2 min')
           / greatest(extract(epoch FROM now() - interval '2 min' - min(created_at) FILTER (
               WHERE created_at BETWEEN now() - interval '30 min' AND now())), 60) AS earlier_arrival_rate,
       count(*) FILTER (WHERE finished_at > now() - interval '1 min') AS finished_last_minute,
       count(*) FILTER (WHERE failed AND finished_at > now() - interval '1 min') AS failed_last_minute,
       count(*) FILTER (WHERE failed AND finished_at BETWEEN now() - interval '35 min' AND now() - interval '5 min')
           / 30.0 AS earlier_failures_per_minute
FROM (
    SELECT coalesce({queue}::text, '') AS queue, {stripe} AS stripe, {due} AS due, {running} AS running, {failed} AS failed,
           {created_at}::timestamptz AS created_at, {started_at}::timestamptz AS started_at,
           {finished_at}::timestamptz AS finished_at, {expires_at}::timestamptz AS expires_at,
           CASE WHEN {running} THEN {stuck_at}::timestamptz END AS stuck_at
    FROM {rows}
    OFFSET 0 -- or each expression is computed again for each aggregate
) jobs
GROUP BY queue
ORDER BY 3 DESC
LIMIT {queue_limit}
