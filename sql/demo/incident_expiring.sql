INSERT INTO pgboss.job (name, created_on, start_after, keep_until)
SELECT 'bounces', at, at, at + interval '14 days'
FROM generate_series(1, 340) n, LATERAL (SELECT now() - interval '13 days 23:40' + n * interval '5 s' AS at) t
