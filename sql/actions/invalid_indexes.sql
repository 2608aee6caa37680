-- The index $1 if a failed build left it, and the copies that a failed REINDEX of the index $2 left.
SELECT indexrelid::regclass AS name
FROM pg_index i JOIN pg_class c ON c.oid = indexrelid
WHERE NOT indisvalid
  AND NOT EXISTS (SELECT FROM pg_stat_get_progress_info('CREATE INDEX') b WHERE b.relid = i.indrelid)
  AND (indexrelid = to_regclass(nullif($1, ''))
       OR c.relname ~ '_cc(new|old)\d*$' AND indrelid = (SELECT indrelid FROM pg_index WHERE indexrelid = to_regclass(nullif($2, ''))))
