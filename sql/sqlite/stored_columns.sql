-- Each column that can be written, and how to read its value as a literal.
SELECT name, 'quote("' || replace(name, '"', '""') || '")' FROM pragma_table_xinfo({name}) WHERE hidden = 0 ORDER BY cid
