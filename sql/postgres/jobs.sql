-- The jobs that the Jobs page is about.
SELECT {id}::text AS id, {kind}::text AS kind, left({error}::text, 500) AS error, {payload} AS payload,
       CASE WHEN {running} THEN 'running' WHEN {failed} THEN 'failed' WHEN {due} <= now() THEN 'ready'
            WHEN {due} > now() THEN 'scheduled' ELSE 'other' END AS state,
       coalesce({due}, {finished_at}::timestamptz, {started_at}::timestamptz) AS since
FROM {table} WHERE {where} LIMIT {reach}
