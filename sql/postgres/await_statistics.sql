-- Before 15, a transaction's first look at the counters sleeps in steps of 10 ms until the collector has written them.
-- What is left over after whole steps is work, and counts as cost.
SELECT floor(extract(epoch FROM clock_timestamp() - statement_timestamp()) * 100) / 100 AS slept
FROM (SELECT pg_stat_get_db_xact_commit(0) AS counted OFFSET 0) first WHERE counted >= 0
