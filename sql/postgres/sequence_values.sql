-- The last value of each sequence in $1. It is NULL for one that has given none since it was made or restarted.
SELECT oid, readable, CASE WHEN readable THEN pg_sequence_last_value(oid) END AS value
FROM unnest($1::oid[]) oid, has_sequence_privilege(oid, 'SELECT, USAGE') readable
