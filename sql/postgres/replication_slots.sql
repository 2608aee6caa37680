-- Slots that hold back user tables; catalog_xmin holds only the catalog.
SELECT slot_name AS name, xmin AS xid, age(xmin) AS xid_age
FROM pg_replication_slots
WHERE xmin IS NOT NULL
