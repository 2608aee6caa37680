-- The oldest unfrozen transaction id: of a table here, or of another database.
SELECT name, age, is_database
FROM (SELECT oid::regclass::text AS name, age(relfrozenxid), false AS is_database
      FROM (SELECT oid, relfrozenxid FROM pg_class WHERE relkind IN ('r', 'm', 't') ORDER BY age(relfrozenxid) DESC LIMIT 1) c
      UNION ALL
      SELECT datname, age(datfrozenxid), true FROM pg_database WHERE datname <> current_database()) ages
ORDER BY age DESC, is_database LIMIT 1
