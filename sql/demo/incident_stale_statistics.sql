-- The statistics are taken while every job is still in the future.
ALTER TABLE pgboss.job_common SET (autovacuum_analyze_threshold = 10000000);
TRUNCATE pgboss.job;
INSERT INTO pgboss.job (name, created_on, start_after)
SELECT 'emails', now() - n * interval '1 s', now() + interval '1 day' + n * interval '1 s' FROM generate_series(1, 20000) n;
ANALYZE pgboss.job
