SELECT DISTINCT w.trx_mysql_thread_id AS waiter, b.trx_mysql_thread_id AS blocker
FROM (SELECT requesting_trx_id, blocking_trx_id FROM information_schema.innodb_lock_waits LIMIT 5000) l
JOIN information_schema.innodb_trx w ON w.trx_id = l.requesting_trx_id
JOIN information_schema.innodb_trx b ON b.trx_id = l.blocking_trx_id
WHERE w.trx_state = 'LOCK WAIT' AND b.trx_id <> 0
