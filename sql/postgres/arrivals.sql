-- For each busy queue, the jobs that were made in each five minutes, counted back from now.
-- Failed jobs often outlive the others, so they say nothing of how many came.
WITH steps AS (
    SELECT queue, floor(age / 300) AS back, count(*) FILTER (WHERE failed IS NOT TRUE) AS jobs, min(age) AS newest,
           max(age) FILTER (WHERE failed IS NOT TRUE) AS oldest
    FROM (SELECT {queue}::text AS queue, date_part('epoch', now() - {created_at}) AS age, {failed} AS failed
          FROM {table} TABLESAMPLE SYSTEM ({percent}) REPEATABLE (0) WHERE isfinite({created_at})) sampled
    GROUP BY 1, 2
), queues AS (
    SELECT queue, min(newest) AS silent, max(oldest) AS oldest, sum(jobs) AS jobs,
           string_agg(back || ':' || jobs, ',') FILTER (WHERE back < 2304) AS steps
    FROM steps GROUP BY queue
), newest AS (
    -- A sample may miss the last jobs. A serial primary key finds them.
    SELECT queue, min(age) AS silent
    FROM (SELECT {queue}::text AS queue, date_part('epoch', now() - {created_at}) AS age FROM {table}
          WHERE isfinite({created_at}) AND {percent} < 100
            AND EXISTS (SELECT FROM pg_index i JOIN pg_attribute a ON (a.attrelid, a.attnum) = (i.indrelid, i.indkey[0])
                        WHERE i.indrelid = {oid} AND i.indisprimary AND a.attname = 'id'
                          AND a.atttypid IN ('int4'::regtype, 'int8'::regtype))
          ORDER BY {id} DESC LIMIT 5000) last
    GROUP BY queue
)
SELECT queue, least(q.silent, n.silent) AS silent, oldest, steps, {percent} AS percent, least(jobs, {pages}) AS pages,
       n.silent IS NOT NULL AND (SELECT min(silent) FROM newest) <= (SELECT min(silent) FROM queues) AS is_last_found
FROM queues q LEFT JOIN newest n USING (queue)
WHERE jobs >= 50 ORDER BY jobs DESC LIMIT 50
