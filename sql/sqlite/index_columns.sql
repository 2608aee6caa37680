SELECT name, (SELECT group_concat(name) FROM (SELECT name FROM pragma_index_info(m.name) ORDER BY seqno)), sql
FROM sqlite_master m WHERE type = 'index' AND tbl_name = {name} AND sql IS NOT NULL
