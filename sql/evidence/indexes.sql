SELECT indrelid::regclass, indisvalid, pg_size_pretty(pg_relation_size(indexrelid)) AS size, pg_get_indexdef(indexrelid)
FROM pg_index
WHERE indrelid = {table_name}::regclass OR indrelid IN (SELECT relid FROM pg_partition_tree({table_name}));
