-- The first 32 priorities of the queue qs_queue, one index descent each.
WITH RECURSIVE qs_lanes (qs_lane) AS (
    (SELECT {lead} FROM {table} WHERE {in_queue} AND {where} ORDER BY {lead} {direction} LIMIT 1)
    UNION ALL
    SELECT (SELECT {lead} FROM {table} WHERE {in_queue} AND {where} AND {lead} {beyond} qs_lane
            ORDER BY {lead} {direction} LIMIT 1)
    FROM qs_lanes WHERE qs_lane IS NOT NULL
)
SELECT qs_lane FROM qs_lanes WHERE qs_lane IS NOT NULL LIMIT 32
