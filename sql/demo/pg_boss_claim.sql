WITH next AS MATERIALIZED (
    SELECT ctid AS place FROM pgboss.job_common j
    WHERE j.name = {queue} AND j.state < 'active' AND NOT j.blocked AND j.start_after <= now()
    ORDER BY j.priority DESC, j.created_on LIMIT {count} FOR UPDATE SKIP LOCKED
), taken AS (
    UPDATE pgboss.job_common SET state = 'active', started_on = now()
    WHERE ctid = ANY (ARRAY(SELECT place FROM next)) RETURNING id
)
SELECT array_agg(id) AS ids FROM taken
