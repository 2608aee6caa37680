-- What the jobs are made of.
SELECT CASE grouping(kind, error) WHEN 1 THEN 'kind' WHEN 2 THEN 'error' ELSE 'all' END AS by,
       coalesce(kind, error) AS name, count(*) AS jobs
FROM ({jobs}) jobs
GROUP BY GROUPING SETS (kind, error, ())
ORDER BY count(*) DESC LIMIT 200
