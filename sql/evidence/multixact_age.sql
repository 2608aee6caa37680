SELECT oid::regclass::text AS name, mxid_age(relminmxid) FROM pg_class WHERE relkind IN ('r', 'm', 't')
UNION ALL SELECT 'database ' || datname, mxid_age(datminmxid) FROM pg_database
ORDER BY 2 DESC LIMIT 10;
