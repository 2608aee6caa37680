-- What this backend has read from the relations in $1 and not yet reported. Only differences mean anything.
SELECT sum(pg_stat_get_xact_tuples_returned(part)) AS rows, sum(pg_stat_get_xact_blocks_fetched(part)) AS buffers
FROM unnest($1::oid[]) part
