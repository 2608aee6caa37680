-- One state of each queue in $1, through an index that leads with the queue.
SELECT qs_queue AS queue, counted.*
FROM unnest($1::text[]) qs_queues (qs_queue),
LATERAL (SELECT count(*) AS jobs {figures}
         FROM (SELECT {columns} FROM {table} WHERE {in_queue} AND {where} {order} {limit}) jobs) counted
