-- Where pg_stat_statements is installed, if it is.
SELECT extnamespace::regnamespace AS schema FROM pg_extension WHERE extname = 'pg_stat_statements'
