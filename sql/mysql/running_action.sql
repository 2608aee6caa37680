-- The session that holds this lock, if it is inside a statement.
SELECT id AS id FROM information_schema.processlist WHERE id = is_used_lock({name}) AND command <> 'Sleep'
