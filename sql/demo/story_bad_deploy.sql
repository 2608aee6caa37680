INSERT INTO pgboss.queue (name) VALUES ('checkout');
INSERT INTO pgboss.job (name, state, data, output, retry_limit, started_on, completed_on)
SELECT 'checkout', 'failed', jsonb_build_object('order', id, 'email', 'c' || id || '@example.com', 'api_key', 'demo-' || id),
       jsonb_build_object('message', CASE WHEN id % 4 = 0 THEN format('Cannot read properties of undefined (order %s)', id)
                                          ELSE format('connect ETIMEDOUT 10.0.3.%s:443 (order %s)', id % 200, id) END,
                          'stack', 'at chargeCard (app/orders.js:41)'),
       0, now(), now()
FROM generate_series(47001, 49048) id
