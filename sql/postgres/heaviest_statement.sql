-- Of the statements that name the table $1 and lock or change rows, the one that reads the most.
SELECT left(query, 2000) AS query
FROM {schema}.pg_stat_statements
WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database())
  AND strpos(query, $1) > 0 AND query ~* '\m(update|delete)\M' AND calls > 1
ORDER BY shared_blks_hit + shared_blks_read DESC LIMIT 1
