-- What a worker asks for, without its locks.
SELECT 1 FROM {table} WHERE {in_queue} AND {where} AND {is_due} ORDER BY {order} LIMIT 1
