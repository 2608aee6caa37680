-- The calls and time of this database's statements. Their texts lie in a file, which is read only if some are wanted.
SELECT queryid::text AS id, sum(calls) AS calls, sum(total_exec_time) / 1000 AS seconds,
       min(left(query, 4000)) FILTER (WHERE queryid::text IN ({unread})) AS statement
FROM {schema}.pg_stat_statements({reads_texts})
WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database()) AND queryid IS NOT NULL
GROUP BY queryid
