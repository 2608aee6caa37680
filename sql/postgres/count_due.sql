SELECT queue, count(*) AS jobs, {figures}
FROM ({rows}
) jobs
GROUP BY queue
