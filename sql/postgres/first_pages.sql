-- The pages that hold the next few jobs of each queue in $1.
SELECT DISTINCT (qs_place::text::point)[0]::bigint AS page
FROM unnest($1::text[]) qs_queues (qs_queue),
LATERAL (SELECT ctid AS qs_place FROM {table} WHERE {in_queue} AND {where} {order} LIMIT 20) jobs
