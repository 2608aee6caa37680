-- Whether a rollback takes its changes back, and its key if a deleted row's value goes to a new row.
SELECT 1, (SELECT CASE WHEN count(*) = 1 AND lower(type) = 'integer' THEN name END FROM pragma_table_info({name}) WHERE pk > 0
           AND NOT EXISTS (SELECT 1 FROM sqlite_master WHERE name = {name} AND (sql LIKE '%autoincrement%' OR sql LIKE '%without%rowid%')))
