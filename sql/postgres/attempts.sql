-- For each queue, one job that stands out in each way, and how many are like it. Errors that differ only in their
-- numbers are one error.
WITH jobs AS MATERIALIZED ({states}),
retried AS (
    SELECT *, count(*) OVER (PARTITION BY queue, regexp_replace(error, '[0-9][0-9a-f-]*', '', 'g')) AS alike FROM jobs WHERE retrying
), picked AS (
    (SELECT DISTINCT ON (queue) 'retried' AS role, * FROM retried ORDER BY queue, alike DESC, attempts DESC)
    UNION ALL
    (SELECT DISTINCT ON (queue) 'most', *, 1 FROM jobs WHERE has_failed AND attempts > 1 ORDER BY queue, attempts DESC)
    UNION ALL
    (SELECT DISTINCT ON (queue) 'unended', *, count(*) FILTER (WHERE unended >= 5) OVER (PARTITION BY queue)
     FROM jobs WHERE unended > 0 ORDER BY queue, unended DESC)
    UNION ALL
    (SELECT DISTINCT ON (queue) 'unclaimable', *, count(*) OVER (PARTITION BY queue)
     FROM jobs WHERE unclaimable IS NOT NULL ORDER BY queue, created_at)
    UNION ALL
    (SELECT DISTINCT ON (queue) 'stuck', *, count(*) FILTER (WHERE worker_is_gone) OVER (PARTITION BY queue)
     FROM jobs WHERE stuck_at < now() ORDER BY queue, worker_is_gone DESC NULLS LAST, stuck_at)
    UNION ALL
    (SELECT DISTINCT ON (queue) 'running', *, count(*) OVER (PARTITION BY queue) FROM jobs WHERE running ORDER BY queue, started_at)
)
SELECT p.*, totals.*, CASE WHEN isfinite(started_at) THEN extract(epoch FROM now() - started_at) END AS running_for
FROM picked p
LEFT JOIN (SELECT queue AS of_queue, count(*) AS retrying_jobs, count(*) FILTER (WHERE attempts >= 3) AS failed_repeatedly,
                  extract(epoch FROM now() - min(created_at) FILTER (WHERE isfinite(created_at))) AS oldest_retrying
           FROM jobs WHERE retrying GROUP BY queue) totals ON of_queue = p.queue
ORDER BY retrying_jobs DESC NULLS LAST, attempts DESC LIMIT {row_limit}
