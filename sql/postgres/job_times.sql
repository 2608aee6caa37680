-- How long the jobs of the last minutes waited and ran, in a Histogram's buckets, and in which pieces of the table they
-- lie. The last two seconds are not "added" yet: their transactions may still commit.
WITH jobs AS MATERIALIZED (
    SELECT coalesce({queue}::text, '') AS queue, left(coalesce({kind}::text, ''), 200) AS kind, {piece} AS piece, {weight} AS weight,
           date_part('epoch', {due_at}::timestamptz) AS due, date_part('epoch', {started_at}::timestamptz) AS started,
           date_part('epoch', {finished_at}::timestamptz) AS finished, {failed} AS failed, {attempts} > 1 AS retried
    FROM {rows}
    WHERE greatest({started_at}::timestamptz, {finished_at}::timestamptz) > (SELECT now() - interval '{window} s')
), events AS (
    SELECT 'wait' AS what, queue, kind, weight, started AS at, started - due AS took, retried AS marked FROM jobs
    UNION ALL
    SELECT 'run', queue, kind, weight, finished, finished - started, failed FROM jobs
)
(SELECT what, queue, kind, bucket, sum(weight) AS jobs, sum(weight) FILTER (WHERE marked) AS marked,
        sum(weight) FILTER (WHERE is_added) AS added, sum(weight) FILTER (WHERE is_added AND marked) AS added_marked
 FROM (SELECT *, at > {added_after} AND at <= (SELECT date_part('epoch', now()) - 2) AS is_added,
              CASE WHEN took >= 1e9 OR took < 0 THEN NULL WHEN took < 0.001 THEN 0
                   ELSE 1 + floor(ln(took * 1000) / ln({ratio}::float8))::int END AS bucket
       FROM events WHERE at BETWEEN (SELECT date_part('epoch', now()) - {window}) AND (SELECT date_part('epoch', now()) + 60)) recent
 GROUP BY what, queue, kind, bucket LIMIT {row_limit})
UNION ALL
SELECT 'piece', NULL, NULL, piece::int, sum(weight), NULL, NULL, NULL FROM jobs GROUP BY piece
