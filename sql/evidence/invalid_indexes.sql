SELECT indexrelid::regclass AS name, indrelid::regclass AS on_table, indisready AS takes_writes,
       pg_size_pretty(pg_relation_size(indexrelid)) AS size, pg_get_indexdef(indexrelid)
FROM pg_index WHERE NOT indisvalid;
