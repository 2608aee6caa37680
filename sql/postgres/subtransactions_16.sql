-- The function takes a backend number, not a pid.
SELECT pg_stat_get_backend_pid(b) AS pid, x.subxact_count, x.subxact_overflowed
FROM pg_stat_get_backend_idset() b, LATERAL pg_stat_get_backend_subxact(b) x
