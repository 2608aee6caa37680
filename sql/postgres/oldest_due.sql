-- In each priority, takes the first due job, then the next that came due earlier than that, and so on. No job is due
-- before its {key}, so the walk ends where that passes the earliest time found. It is settled unless cut short.
SELECT qs_queue AS queue, extract(epoch FROM now() - min(qs_due)) AS age,
       coalesce(max(qs_steps) < 100, true) AND count(*) < 32 AS settled
FROM unnest($1::text[]) qs_queues (qs_queue),
LATERAL ({lanes}) qs_lanes,
LATERAL (
    WITH RECURSIVE qs_walk (qs_key, qs_due, qs_step) AS (
        (SELECT {key}, {due_at}, 1 FROM {table}
         WHERE {in_queue} AND {where} AND {in_lane} AND {key} > '-infinity' AND {due_before_now} ORDER BY {key} LIMIT 1)
        UNION ALL
        SELECT qs_next.*, qs_step + 1
        FROM qs_walk, LATERAL (
            SELECT {key}, {due_at} FROM {table}
            WHERE {in_queue} AND {where} AND {in_lane} AND {key} >= qs_key AND {due_before_last} ORDER BY {key} LIMIT 1) qs_next
        WHERE qs_step < 100
    )
    SELECT min(qs_due) AS qs_due, max(qs_step) AS qs_steps FROM qs_walk
) qs_oldest
GROUP BY 1
