WITH taken AS (
    UPDATE inbox_entries SET status = 'delivered', delivered_at = now()
    WHERE inbox_id IN ('inbox-1', 'inbox-2', 'inbox-3', 'inbox-4') AND chat_id = 'chat-1' AND notify AND status = 'pending'
    RETURNING id
)
SELECT array_agg(id) AS ids FROM taken
