-- Locks jobs and runs an operation's UPDATE on them. Gives each one's id, its digest before if it is one of every few,
-- its digest after, and its old values.
-- A FULL JOIN is never a nested loop, however few rows the planner expects.
WITH qs_locked AS (SELECT {id} AS qs_id, {columns} FROM {table} WHERE {where} FOR UPDATE SKIP LOCKED),
qs_updated AS ({update} RETURNING {id} AS qs_id, {digest} AS qs_digest)
SELECT qs_id, CASE WHEN (row_number() OVER () - 1) % {every} = 0 THEN {digest} END, qs_digest, {values}
FROM qs_locked AS {alias} FULL JOIN qs_updated USING (qs_id)
