INSERT INTO inbox_entries (inbox_id, chat_id, status, created_at, delivered_at)
SELECT 'inbox-1', 'chat-0', 'acked', now() - interval '9 days', now() - interval '9 days' FROM generate_series(1, 168000)
