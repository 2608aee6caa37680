-- Each column that can be written, and how to read its value as a literal.
SELECT column_name,
       concat('coalesce(concat(', IF(data_type REGEXP 'blob|binary|bit', '''X''', '''_utf8mb4 X'''), ', char(39 USING ascii), hex(',
              IF(data_type REGEXP 'blob|binary|bit', 'CAST(', 'CONVERT('), '`', replace(column_name, '`', '``'), '`',
              IF(data_type REGEXP 'blob|binary|bit', ' AS binary)', ' USING utf8mb4)'), '), char(39 USING ascii)), ''NULL'')')
FROM information_schema.columns
WHERE table_schema = database() AND table_name = {name} AND coalesce(generation_expression, '') = ''
ORDER BY ordinal_position
