SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = {table}::regclass
