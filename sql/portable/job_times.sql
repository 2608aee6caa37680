-- How long the jobs of the last minutes waited and ran, in a Histogram's buckets. The last two seconds are not "added"
-- yet: their transactions may still commit.
WITH qs_jobs AS (
    SELECT {queue} AS queue, coalesce({kind}, '') AS kind, {since_due} AS since_due, {since_start} AS since_start,
           {since_end} AS since_end, {failed} AS failed, {attempts} > 1 AS retried
    FROM {table} WHERE {among} AND ({since_start} < {window} OR {since_end} < {window})
)
SELECT what, queue, kind, bucket, count(*) AS jobs, sum(marked) AS marked, nullif(sum(is_added), 0) AS added,
       sum(is_added AND marked) AS added_marked
FROM (SELECT what, queue, kind, marked, age >= 2 AND {epoch} - age > {added_after} AS is_added,
             CASE WHEN took >= 1e9 OR took < -0.001 THEN NULL WHEN took < 0.001 THEN 0
                  ELSE 1 + CAST(floor(ln(took * 1000) / ln({ratio})) AS SIGNED INTEGER) END AS bucket
      FROM (SELECT 'wait' AS what, queue, kind, since_start AS age, since_due - since_start AS took, retried AS marked FROM qs_jobs
            UNION ALL
            SELECT 'run', queue, kind, since_end, since_start - since_end, failed FROM qs_jobs) events
      WHERE age BETWEEN -60 AND {window}) recent
GROUP BY what, queue, kind, bucket LIMIT {row_limit}
