-- What would stay with the old table if it were swapped for a copy.
SELECT 'a trigger' FROM information_schema.triggers WHERE event_object_schema = database() AND event_object_table = {name}
UNION ALL
SELECT 'a foreign key' FROM information_schema.referential_constraints
WHERE constraint_schema = database() AND {name} IN (table_name, referenced_table_name)
