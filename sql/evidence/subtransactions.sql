SELECT pg_stat_get_backend_pid(b) AS pid, x.*, left(pg_stat_get_backend_activity(b), 80) AS query
FROM pg_stat_get_backend_idset() b, LATERAL pg_stat_get_backend_subxact(b) x
ORDER BY subxact_overflowed DESC, subxact_count DESC LIMIT 10;
