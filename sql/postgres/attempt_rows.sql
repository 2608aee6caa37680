-- The jobs in one state that have been started before, or cannot be claimed.
SELECT * FROM (SELECT coalesce({queue}::text, '') AS queue, {id}::text AS id, {is_running} AS running,
                      coalesce({attempts}::bigint, 0) AS attempts, {retrying} IS TRUE AS has_failed,
                      NOT {is_running} AND {retrying} IS TRUE AS retrying,
                      CASE WHEN {attempts} > 1 THEN {unended}::bigint END AS unended,
                      CASE WHEN NOT {is_running} THEN {unclaimable}::text END AS unclaimable,
                      CASE WHEN {named} THEN left({kind}::text, 200) END AS kind,
                      CASE WHEN {named} THEN left({error}::text, 200) END AS error,
                      {created_at}::timestamptz AS created_at,
                      CASE WHEN {is_running} THEN {started_at}::timestamptz END AS started_at,
                      CASE WHEN {is_running} THEN {stuck_at}::timestamptz END AS stuck_at,
                      CASE WHEN {is_running} THEN {worker}::text END AS worker,
                      {is_running} AND {worker_is_gone} AS worker_is_gone,
                      CASE WHEN {is_running} THEN {stuck_advice}::text END AS advice
               FROM {table} WHERE {where} {only_named} LIMIT {limit}) state
WHERE running OR attempts > 0 OR retrying OR unclaimable IS NOT NULL
