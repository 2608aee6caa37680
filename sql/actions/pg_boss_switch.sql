-- Under the advisory lock that pg-boss migrates under. create_queue() changes only in the index it gives a new partition.
SELECT pg_advisory_xact_lock(('x' || encode(sha224((current_database() || {lock_name})::bytea), 'hex'))::bit(64)::bigint);
LOCK {schema}.version, {schema}.queue;
{columns};
DO {rewrite};
UPDATE {schema}.version SET version = {to} WHERE version = {from}
