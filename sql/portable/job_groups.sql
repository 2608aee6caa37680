-- A description's groups of jobs: each queue's totals, with its few groups that matter most.
SELECT * FROM (SELECT g.*, sum(jobs) OVER (PARTITION BY queue) AS queue_jobs, max(waited) OVER (PARTITION BY queue) AS queue_waited,
                      sum(jobs) OVER () AS all_jobs,
                      row_number() OVER (PARTITION BY queue ORDER BY {first} waited DESC) AS place
               FROM ({groups}
               ) g) ranked
WHERE place <= 5 ORDER BY place, queue_waited DESC LIMIT {row_limit}
