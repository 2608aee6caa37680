WITH taken AS (
    UPDATE river_job SET state = 'running', attempted_at = now(), attempt = attempt + 1, attempted_by = '{shop-1}'
    WHERE id = ANY (ARRAY(SELECT id FROM river_job WHERE state = 'available' AND queue = 'orders' AND scheduled_at <= now()
                          ORDER BY priority, scheduled_at, id LIMIT 20 FOR UPDATE SKIP LOCKED))
    RETURNING id
)
SELECT array_agg(id) AS ids FROM taken
