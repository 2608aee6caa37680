-- pg-boss runs one command at a time, and leaves a claim alone for 5 minutes or while its table is being worked on.
-- A claim with our own mark is dead at once: its holder would still have the lock that we now have.
WITH wanted AS (
    SELECT id, to_regclass({schema_name} || '.' || quote_ident(table_name)) IS NULL AS table_gone
    FROM {schema}.bam WHERE command = {command} AND version = {version} AND status <> 'completed'
    ORDER BY created_on LIMIT 1 FOR UPDATE
), live AS (
    SELECT FROM {schema}.bam b
    WHERE status = 'in_progress' AND error IS DISTINCT FROM 'claimed by queuescope at ' || extract(epoch FROM started_on)
      AND (started_on > now() - interval '5 min' OR EXISTS (
          SELECT FROM pg_locks
          WHERE granted AND mode = 'ShareUpdateExclusiveLock'
            AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
            AND relation = to_regclass({schema_name} || '.' || quote_ident(b.table_name))))
), claimed AS (
    UPDATE {schema}.bam b
    SET status = CASE WHEN table_gone THEN 'completed' ELSE 'in_progress' END, started_on = now(),
        error = CASE WHEN NOT table_gone THEN 'claimed by queuescope at ' || extract(epoch FROM now()) END
    FROM wanted WHERE b.id = wanted.id AND NOT EXISTS (SELECT FROM live)
    RETURNING table_gone
)
SELECT CASE WHEN NOT EXISTS (SELECT FROM wanted) OR (SELECT table_gone FROM claimed) THEN 'done'
            WHEN EXISTS (SELECT FROM claimed) THEN 'mine' ELSE 'wait' END AS state
