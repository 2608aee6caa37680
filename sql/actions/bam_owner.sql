-- The owner of the table $1, and whether the owner of the job table $2 could act as that role anyway.
SELECT owner::regrole AS role, pg_has_role(j.relowner, owner, 'USAGE') AS trusted
FROM pg_class j, coalesce((SELECT relowner FROM pg_class WHERE oid = to_regclass($1)), j.relowner) owner
WHERE j.oid = $2
