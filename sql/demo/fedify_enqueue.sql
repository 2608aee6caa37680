INSERT INTO fedify_message_v2 (message) VALUES ('{"type": "outbox"}')
