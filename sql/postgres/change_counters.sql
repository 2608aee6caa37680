-- Two numbers for each relation in $1, in its order: one moves when rows change, the other when vacuum or ANALYZE has run.
SELECT array_to_string(array_agg(pg_stat_get_tuples_inserted(part) + pg_stat_get_tuples_updated(part)
                                 + pg_stat_get_tuples_deleted(part)), ',') AS writes,
       array_to_string(array_agg(pg_stat_get_vacuum_count(part) + pg_stat_get_autovacuum_count(part)
                                 + pg_stat_get_live_tuples(part) * 1000 + pg_stat_get_mod_since_analyze(part) * 7), ',') AS upkeep
FROM unnest($1::oid[]) part
