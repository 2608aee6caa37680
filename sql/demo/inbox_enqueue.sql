INSERT INTO inbox_entries (inbox_id, chat_id)
SELECT 'inbox-' || 1 + floor(random() * random() * 4), 'chat-1' FROM generate_series(1, 4)
