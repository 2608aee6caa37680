-- Before 16 the server does not show them.
SELECT NULL::int AS pid, NULL::int AS subxact_count, NULL::bool AS subxact_overflowed
