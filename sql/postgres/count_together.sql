-- One state of all queues together, through an index that holds just those rows. $1 is only here to be taken.
SELECT queue, count(*) AS jobs {figures}
FROM (SELECT coalesce({queue}::text, '') AS queue, {columns} FROM {table} WHERE $1::text[] IS NOT NULL AND {where} {limit}) jobs
GROUP BY queue
