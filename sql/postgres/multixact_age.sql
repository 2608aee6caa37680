-- The oldest unfrozen multixact id: of a table here, or of another database.
SELECT name, age, is_database
FROM (SELECT oid::regclass::text AS name, mxid_age(relminmxid) AS age, false AS is_database
      FROM (SELECT oid, relminmxid FROM pg_class WHERE relkind IN ('r', 'm', 't') AND relminmxid <> '0'
            ORDER BY mxid_age(relminmxid) DESC LIMIT 1) c
      UNION ALL
      SELECT datname, mxid_age(datminmxid), true FROM pg_database WHERE datname <> current_database()) ages
ORDER BY age DESC, is_database LIMIT 1
