-- About {count} jobs, spread over the last {due_for} seconds. A live producer's batches vary in size.
INSERT INTO pgboss.job (name, data, created_on, start_after)
SELECT {queue}, jsonb_build_object('customer', n), at, at
FROM generate_series(1, CASE WHEN {due_for} > 0 THEN {count} ELSE round({count} * (0.5 + random()))::int END) n,
LATERAL (SELECT now() - interval '1 s' * {due_for} * (1 - (n - 1.0) / {count}) AS at) spread
