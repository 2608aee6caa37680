INSERT INTO pgboss.job (name, state, created_on, started_on, completed_on)
SELECT 'emails', 'completed', at, at, at + interval '200 ms'
FROM generate_series(now() - interval '25 min', now() - interval '11 min', interval '1 s') at
