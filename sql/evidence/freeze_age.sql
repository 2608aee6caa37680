SELECT oid::regclass::text AS name, age(relfrozenxid) FROM pg_class WHERE relkind IN ('r', 'm', 't')
UNION ALL SELECT 'database ' || datname, age(datfrozenxid) FROM pg_database
ORDER BY 2 DESC LIMIT 10;
