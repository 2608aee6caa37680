UPDATE river_job SET state = 'running', attempted_at = now(), attempt = attempt + 1, attempted_by = '{shop-1}'
WHERE id = (SELECT id FROM river_job WHERE state = 'available' AND queue = 'orders' AND scheduled_at <= now()
            ORDER BY priority, scheduled_at, id LIMIT 1 FOR UPDATE SKIP LOCKED)
RETURNING ARRAY[id] AS ids, id, kind
