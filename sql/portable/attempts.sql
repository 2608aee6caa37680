-- For each queue, one job that stands out in each way, and how many are like it. Errors that begin alike are one error.
WITH qs_jobs AS ({states}),
qs_roles AS (
    SELECT 'retried' AS role, count(*) OVER (PARTITION BY queue, substr(error, 1, 30)) AS alike,
           count(*) OVER (PARTITION BY queue, substr(error, 1, 30)) * 1e6 + attempts AS weight, qs_jobs.* FROM qs_jobs WHERE retrying
    UNION ALL
    SELECT 'most', 1, attempts, qs_jobs.* FROM qs_jobs WHERE has_failed AND attempts > 1
    UNION ALL
    SELECT 'unended', sum(unended >= 5) OVER (PARTITION BY queue), unended, qs_jobs.* FROM qs_jobs WHERE unended > 0
    UNION ALL
    SELECT 'unclaimable', count(*) OVER (PARTITION BY queue), age, qs_jobs.* FROM qs_jobs WHERE unclaimable IS NOT NULL
    UNION ALL
    SELECT 'stuck', sum(worker_is_gone) OVER (PARTITION BY queue), coalesce(worker_is_gone, 0) * 1e10 + overdue, qs_jobs.*
    FROM qs_jobs WHERE overdue > 0
    UNION ALL
    SELECT 'running', count(*) OVER (PARTITION BY queue), running_for, qs_jobs.* FROM qs_jobs WHERE running
)
SELECT * FROM (SELECT qs_roles.*, row_number() OVER (PARTITION BY queue, role ORDER BY weight DESC) AS place,
                      sum(role = 'retried') OVER (PARTITION BY queue) AS retrying_jobs,
                      sum(role = 'retried' AND attempts >= 3) OVER (PARTITION BY queue) AS failed_repeatedly,
                      max(CASE WHEN role = 'retried' THEN age END) OVER (PARTITION BY queue) AS oldest_retrying
               FROM qs_roles) ranked
WHERE place = 1 ORDER BY retrying_jobs DESC, attempts DESC LIMIT {row_limit}
