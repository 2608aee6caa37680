-- At most {limit} matching rows of all queues together. $1 is only here to be taken.
(SELECT * FROM {table} WHERE $1::text[] IS NOT NULL AND {where} {order} LIMIT {limit}) AS {alias}
