INSERT INTO pgboss.job (name, state, created_on, started_on)
SELECT 'thumbnails', 'active', now() - interval '40 min', now() - interval '40 min' FROM generate_series(1, 8)
