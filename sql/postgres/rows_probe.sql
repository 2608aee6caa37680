-- At most {limit} matching rows of each queue in $1.
unnest($1::text[]) qs_queues (qs_queue),
LATERAL (SELECT * FROM {table} WHERE {in_queue} AND {where} {order} LIMIT {limit}) AS {alias}
