-- Prepared transactions of this database.
SELECT gid AS name, transaction AS xid, age(transaction) AS xid_age, extract(epoch FROM now() - prepared) AS held_for
FROM pg_prepared_xacts
WHERE database = current_database()
