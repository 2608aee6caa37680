WITH taken AS (
    UPDATE queue_jobs SET status = 'active', worker_id = 'media-1', acquired_at = extract(epoch FROM now()) * 1000
    WHERE id = ANY (ARRAY(SELECT id FROM queue_jobs WHERE queue = 'transcode' AND status = 'pending'
                          ORDER BY score LIMIT 5 FOR UPDATE SKIP LOCKED))
    RETURNING id
)
SELECT array_agg(id) AS ids FROM taken
