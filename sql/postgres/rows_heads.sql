-- The first rows of each priority. Reading many per priority finds old jobs behind retries that came due lately.
unnest($1::text[]) qs_queues (qs_queue),
LATERAL ({lanes}) qs_lanes,
LATERAL (SELECT * FROM {table} WHERE {in_queue} AND {where} AND {is_due} AND {lead} = qs_lane {order} LIMIT 200)
    AS {alias}
