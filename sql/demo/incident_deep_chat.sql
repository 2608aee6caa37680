INSERT INTO inbox_entries (inbox_id, chat_id, created_at)
SELECT 'inbox-9', 'chat-7', now() - n * interval '30 ms' FROM generate_series(1, 20000) n
