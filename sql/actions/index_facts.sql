-- What stands in the way of dropping the index that $1 names. A name in pg_toast cannot be looked up by every role.
SELECT c.oid, pg_get_indexdef(c.oid) AS definition, i.indisunique AND i.indisready AS enforces_uniqueness,
       has_schema_privilege(c.relnamespace, 'USAGE') AND pg_has_role(c.relowner, 'USAGE') AS may_drop,
       c.relispartition OR EXISTS (SELECT FROM pg_constraint WHERE conindid = c.oid) AS is_needed
FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid
WHERE NOT i.indisvalid AND format('%s.%I', c.relnamespace::regnamespace, c.relname) = $1
