-- The newest matches, and then all of them in groups. qs_jobs is 0 for the first.
WITH qs_matches AS (
    SELECT {key} AS qs_key, {queue} AS qs_queue, {kind} AS qs_kind, {state} AS qs_state, {status} AS qs_status,
           {attempts} AS qs_attempts, {error} AS qs_error, {age} AS qs_age
    FROM {from} WHERE {where}
)
SELECT * FROM (SELECT qs_key AS qs_id, qs_queue, qs_kind, qs_state, qs_status, qs_attempts, qs_error, qs_age, 0 AS qs_jobs
               FROM qs_matches ORDER BY qs_age, qs_key DESC LIMIT {limit}) newest
UNION ALL
SELECT NULL, NULL, qs_kind, qs_state, NULL, NULL, qs_error, NULL, count(*) FROM qs_matches GROUP BY qs_kind, qs_state, qs_error
