-- The handler, which fails again until the payload is mended.
UPDATE pgboss.job_common
SET state = CASE WHEN jsonb_typeof(data -> 'zip') = 'string' THEN 'completed' ELSE 'failed' END::pgboss.job_state,
    output = CASE WHEN jsonb_typeof(data -> 'zip') = 'string' THEN NULL ELSE '{"message": "TypeError: zip must be a string"}'::jsonb END,
    completed_on = now()
WHERE name = 'checkout' AND id = ANY ($1::uuid[])
