-- The calls and time of this database's statements. The server counts in picoseconds.
SELECT digest AS id, count_star AS calls, sum_timer_wait / 1e12 AS seconds,
       CASE WHEN digest IN ({unread}) THEN digest_text END AS statement
FROM performance_schema.events_statements_summary_by_digest
WHERE schema_name = database()
