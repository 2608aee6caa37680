DELETE FROM fedify_message_v2
WHERE id = (SELECT id FROM fedify_message_v2 WHERE created + delay < now() ORDER BY created LIMIT 1 FOR UPDATE SKIP LOCKED)
RETURNING message
