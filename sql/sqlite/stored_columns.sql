-- Each column that can be written, how to read its value as a literal, and how to read it for a digest.
-- Text can hold any bytes, which quote() would cut at a NUL.
SELECT name,
       replace('CASE WHEN typeof(@) = ''text'' THEN ''CAST(X'''''' || hex(@) || '''''' AS text)'' ELSE quote(@) END', '@', reference),
       'quote(' || reference || ')'
FROM (SELECT name, cid, '"' || replace(name, '"', '""') || '"' AS reference FROM pragma_table_xinfo({name}) WHERE hidden = 0)
ORDER BY cid
