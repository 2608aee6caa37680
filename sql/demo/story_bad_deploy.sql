-- The orders that failed after the earlier deploy. All but three only timed out.
INSERT INTO pgboss.job (name, state, data, output, retry_limit, created_on, start_after, started_on, completed_on)
SELECT 'checkout', 'failed',
       jsonb_build_object('order', id, 'email', 'c' || id || '@example.com', 'api_key', 'demo-' || id,
                          'zip', CASE WHEN is_bad THEN '10115' ELSE '"10115"' END::jsonb),
       jsonb_build_object('message', CASE WHEN is_bad THEN 'TypeError: zip must be a string'
                                          ELSE format('connect ETIMEDOUT 10.0.3.%s:443 (order %s)', id % 200, id) END,
                          'stack', 'at chargeCard (app/orders.js:41)'),
       0, at, at, at, at + interval '200 ms'
FROM generate_series(47001, 49048) id,
LATERAL (SELECT id IN (47420, 48151, 48903) AS is_bad, now() - interval '19 min' + (id - 47001) * interval '100 ms' AS at) job
