-- The columns of the tables that may be queues, and what this role may do with them.
WITH {candidates}
SELECT c.oid, c.relname, quote_ident(n.nspname) AS schema, format('%I.%I', n.nspname, c.relname) AS name,
       quote_ident(current_user) AS role, has_schema_privilege(n.oid, 'USAGE') AS schema_usable,
       has_table_privilege(c.oid, 'SELECT') AS selectable, row_security_active(c.oid) AS row_security,
       c.relpersistence = 'u' AND pg_is_in_recovery() AS primary_only,
       (SELECT json_agg(given) FROM named WHERE named.oid = c.oid) AS named_as,
       (SELECT json_object_agg(a.attname, t.typname)
        FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
        WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped) AS columns,
       (SELECT json_object_agg(a.attname, ARRAY(SELECT enumlabel FROM pg_enum WHERE enumtypid = t.oid))
        FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
        WHERE a.attrelid = c.oid AND a.attnum > 0 AND t.typtype = 'e') AS labels
FROM candidates c
JOIN pg_namespace n ON n.oid = c.relnamespace
