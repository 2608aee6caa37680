-- One page, oldest first.
SELECT id, kind, state, error, left(payload::text, 4000) AS payload,
       CASE WHEN isfinite(since) AND since <= now() THEN extract(epoch FROM now() - since) END AS age
FROM (SELECT * FROM ({jobs}) jobs ORDER BY since, id LIMIT {limit} OFFSET {offset}) page
