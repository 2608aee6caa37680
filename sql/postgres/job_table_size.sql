-- The size of each partition, and whether the id is a whole number that an index keeps in order.
SELECT p.name, pg_relation_size(p.oid) / current_setting('block_size')::int AS pages,
       current_setting('server_version_num')::int >= 140000 AS scans_ranges,
       EXISTS (SELECT FROM pg_index i
               JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = i.indkey[0]
               WHERE i.indrelid = p.root AND i.indisunique AND i.indisvalid AND i.indpred IS NULL AND a.attname = {id}
                 AND a.attnotnull AND a.atttypid IN ('int4'::regtype, 'int8'::regtype)) AS has_serial_id
FROM ({partitions}) p
ORDER BY pages
