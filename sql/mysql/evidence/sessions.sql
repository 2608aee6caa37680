-- InnoDB gives a transaction's start in the machine's zone, whatever the session's is.
SELECT p.id, p.user, p.host, p.db, p.command, p.state, p.time, left(p.info, 1000) AS query, p.db <=> database() AS in_this_database,
       is_used_lock(concat('queuescope watcher ', p.id)) IS NOT NULL AS is_monitor,
       t.trx_state, t.trx_isolation_level AS isolation, t.trx_rows_modified AS rows_modified,
       TIMESTAMPDIFF(SECOND, t.trx_started, CONVERT_TZ(NOW(), @@time_zone, 'SYSTEM')) AS transaction_age
FROM information_schema.processlist p LEFT JOIN information_schema.innodb_trx t ON t.trx_mysql_thread_id = p.id
WHERE p.id <> connection_id()
ORDER BY transaction_age DESC, p.command = 'Sleep' LIMIT 2000
