-- MySQL does not keep a connection's last statement, so any that was lately busy in this database counts.
-- Queuescope's own watchers mark themselves with a lock.
SELECT concat('connection ', id, ' (', user, ' from ', host, ')')
FROM information_schema.processlist
WHERE db = database() AND id <> connection_id() AND time < 15 AND is_used_lock(concat('queuescope watcher ', id)) IS NULL
