-- The first rows of each priority. Reading many per priority finds old jobs behind retries that came due lately.
unnest($1::text[]) qs_queues (qs_queue),
LATERAL (
    WITH RECURSIVE qs_lanes (qs_lane) AS (
        (SELECT {lead} FROM {table} WHERE {in_queue} AND {where} ORDER BY {lead} {direction} LIMIT 1)
        UNION ALL
        SELECT (SELECT {lead} FROM {table} WHERE {in_queue} AND {where} AND {lead} {beyond} qs_lane
                ORDER BY {lead} {direction} LIMIT 1)
        FROM qs_lanes WHERE qs_lane IS NOT NULL
    )
    SELECT qs_lane FROM qs_lanes LIMIT 32
) qs_lanes,
LATERAL (SELECT * FROM {table} WHERE {in_queue} AND {where} AND {is_due} AND {lead} = qs_lane {order} LIMIT 200)
    AS {alias}
