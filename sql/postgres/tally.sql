-- Counts every state by queue in one scan, unless the table has grown past {most_bytes}.
-- A waiting row's due time is never NULL; -infinity stands for "due, since nobody knows when".
SELECT queue, count(*) AS jobs, {figures}
FROM (SELECT coalesce({queue}::text, '') AS queue, {columns}
      FROM {table} WHERE (SELECT {bytes}) <= {most_bytes}
      OFFSET 0 -- or each expression is computed again for each aggregate
) jobs
GROUP BY queue ORDER BY oldest_ready DESC NULLS LAST, ready DESC, running DESC LIMIT {queue_limit}
