-- The condition that the index {oid} is neither valid nor being built.
NOT EXISTS (SELECT FROM pg_index i WHERE i.indexrelid = {oid} AND (i.indisvalid OR EXISTS (
    SELECT FROM pg_stat_progress_create_index b
    WHERE b.datname = current_database() AND coalesce(b.relid, i.indrelid) = i.indrelid)))
