-- A random part of the first rows in one state, for what they are made of.
SELECT {queue} AS queue, {kind} AS kind, {worker} AS worker, {key} AS job_key, {error} AS error, {payload} AS payload,
       {attempts} AS attempts, {since_start} AS running_for
FROM (SELECT * FROM {table} WHERE {where} LIMIT {read}) {alias}
WHERE {among} LIMIT {kept}
