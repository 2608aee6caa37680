-- What a rebuild of the table would lose.
SELECT CASE type WHEN 'trigger' THEN 'a trigger' ELSE 'a constraint or collation of its own' END
FROM sqlite_master
WHERE type = 'trigger' AND tbl_name = {name}
   OR type = 'table' AND name = {name} AND (sql LIKE '%check%(%' OR sql LIKE '% references %' OR sql LIKE '% unique%' OR sql LIKE '% collate %')
   OR type = 'table' AND EXISTS (SELECT 1 FROM pragma_foreign_key_list(sqlite_master.name) f WHERE f."table" = {name})
