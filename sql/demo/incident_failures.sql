INSERT INTO pgboss.job (name, state, started_on, completed_on, output)
SELECT 'thumbnails', 'failed', now(), now(),
       jsonb_build_object('message', CASE WHEN n % 6 = 0 THEN 'unsupported format' ELSE 'image service answered 503' END)
FROM generate_series(1, 18) n
