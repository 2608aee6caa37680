-- Takes the demo's pg-boss back to schema 39, as far as the upgrade looks at it.
DROP INDEX pgboss.job_common_i11;
ALTER TABLE pgboss.queue DROP monitor_claim_on;
CREATE TABLE pgboss.bam (version int, status text);
CREATE FUNCTION pgboss.create_queue(text, jsonb) RETURNS text LANGUAGE sql
    AS $$SELECT 'CREATE INDEX job_i5 ON pgboss.job (name, start_after)'$$;
UPDATE pgboss.version SET version = 39
