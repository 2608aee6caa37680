INSERT INTO pgboss.queue (name, policy) VALUES ('invoices', 'key_strict_fifo');
INSERT INTO pgboss.job (name, policy, singleton_key, state, created_on, start_after, output)
SELECT 'invoices', 'key_strict_fifo', 'customer-42', (CASE n WHEN 1 THEN 'failed' ELSE 'created' END)::pgboss.job_state,
       at, at, CASE n WHEN 1 THEN '{"message": "tax id rejected"}'::jsonb END
FROM generate_series(1, 50) n, LATERAL (SELECT now() - interval '20 min' + n * interval '20 s' AS at) t
