-- What the lately active rows of a large table say about each queue. For the queues in $1, which are far behind, it
-- looks $2 seconds back for the last start.
SELECT queue, {figures}
FROM (SELECT coalesce({queue}::text, '') AS queue, {columns}
      FROM {table}
      WHERE greatest({created_at}::timestamptz, {started_at}::timestamptz, {finished_at}::timestamptz)
                > (SELECT now() - interval '35 min')
         OR ({queue}::text = ANY ($1::text[]) OR {queue} IS NULL)
            AND {started_at}::timestamptz > (SELECT now() - make_interval(secs => $2))
      OFFSET 0) jobs
GROUP BY queue LIMIT {queue_limit}
